# A roofline: ceilings of arithmetic, reached along the slope of the memory's bandwidth.
#   $ceilings, $memory, $cache    figure, text
#   $kernels                      operations a byte, figure, text
#   bandwidth, cache (or 0), peak, lowest, least_intensity, most_intensity, kernel_count, key_width
left = least_intensity / 4
right = most_intensity * 4
bottom = (left * bandwidth < lowest ? left * bandwidth : lowest) / 1.5
set logscale xy
set xrange [left:right]
set yrange [bottom:peak * 2]
set format xy "%.8g"
set xlabel "operations for each byte moved"
set ylabel "10⁹ operations a second"
set rmargin key_width + 8
set key at graph 1.01, graph 1 left top vertical
ceiling(i) = real(word($ceilings[i], 1))
set samples 1000
steepest = cache > bandwidth ? cache : bandwidth
up_to_peak(rate) = rate <= peak ? rate : NaN

# gnuplot works out a title even in a loop that has no turn.
plot for [i = 1:|$ceilings|] (x * steepest >= ceiling(i) ? ceiling(i) : NaN) with lines \
         linewidth 2.5 dashtype 1 + (i - 1) % 3 linecolor rgb colour(i - 1) \
         title word_at(word($ceilings[i], 2)), \
     up_to_peak(x * bandwidth) with lines linewidth 2.5 linecolor rgb INK \
         title word_at(word($memory[1], 2)), \
     for [i = 1:(cache > 0)] up_to_peak(x * cache) with lines linewidth 1.5 dashtype 2 \
         linecolor rgb FAINT title cache > 0 ? word_at(word($cache[1], 2)) : "", \
     for [i = 1:kernel_count] $kernels every ::i - 1::i - 1 using 1:2 with points pointsize 1.2 \
         pointtype marker(i - 1) linecolor rgb INK \
         title kernel_count > 0 ? word_at(word($kernels[i], 3)) : ""
