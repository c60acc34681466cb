# Curves over the size of the buffer: bandwidth, or time with the break-even sizes.
#   $points   size, figure: one block for each curve
#   $curves   text, colour, dash
#   $ticks    size, text
#   $marks    size, text: vertical lines
#   is_time, is_wide, mark_count, key_width, first_size, last_size
set logscale x 2
set xrange [first_size / 1.3:last_size * 1.3]
set xlabel "size of one buffer"
set xtics ()
unset mxtics
do for [i = 1:|$ticks|] {
    set xtics add (word_at(word($ticks[i], 2)) real(word($ticks[i], 1)))
}
if (is_time) {
    set logscale y
    set ylabel "time (lower is better)"
    set ytics ("1 ns" 1, "10 ns" 1e1, "100 ns" 1e2, "1 µs" 1e3, "10 µs" 1e4, "100 µs" 1e5, \
               "1 ms" 1e6, "10 ms" 1e7, "100 ms" 1e8, "1 s" 1e9, "10 s" 1e10, "100 s" 1e11)
} else {
    set ylabel "bandwidth (GB/s)"
    if (is_wide) { set logscale y; set format y "%g" } else { set yrange [0:*] }
}
set rmargin key_width + 10
set key at graph 1.01, graph 1 left top vertical maxrows 30
set style textbox opaque noborder
do for [i = 1:mark_count] {
    at = real(word($marks[i], 1))
    late = at * at > first_size * last_size
    set arrow from at, graph 0 to at, graph 1 nohead dashtype 3 linewidth 1.5 linecolor rgb INK
    if (late) {
        set label word_at(word($marks[i], 2)) at at, graph 0 right offset -1, 1.5 * i \
            front boxed
    } else {
        set label word_at(word($marks[i], 2)) at at, graph 1 left offset 1, -1.5 * i \
            front boxed
    }
}
field(i, n) = int(word($curves[i], n))

plot for [i = 1:|$curves|] $points index i - 1 using 1:2 with linespoints \
     title word_at(field(i, 1)) linewidth 2 dashtype field(i, 3) + 1 pointsize 0.8 \
     pointtype marker(field(i, 2)) - (field(i, 3) > 0 && marker(field(i, 2)) > 4) \
     linecolor rgb colour(field(i, 2))
