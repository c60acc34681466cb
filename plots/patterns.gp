# Bars by pattern width, against the best kernel.
#   $bars    position, figure, text above the bar, pattern bytes
#   bars, highest, kernel (its figure, or 0), kernel_text, axis_text
set xrange [-0.7:bars - 0.3]
set yrange [0:highest * 1.15]
set xlabel "pattern width (bytes)"
set ylabel word_at(axis_text)
set grid noxtics
set xtics scale 0
set boxwidth 0.7
set rmargin 3
set key at graph 1, graph 1.02 right top horizontal

plot $bars using 1:2:xticlabels(4) with boxes fillstyle solid noborder linecolor rgb colour(0) \
         notitle, \
     (kernel > 0 ? kernel : NaN) with lines linewidth 2.5 dashtype 2 linecolor rgb colour(1) \
         title (kernel > 0 ? word_at(kernel_text) : ""), \
     $bars using 1:2:(word_if($2 > 0.1 * highest, $3)) with labels offset 0, -0.9 \
         textcolor rgb 0xffffff notitle, \
     $bars using 1:2:(word_if($2 <= 0.1 * highest, $3)) with labels offset 0, 0.8 \
         textcolor rgb INK notitle
