# Curves over a size: a rate or a time, with marks at some sizes.
#   $points   size, figure: one block for each curve
#   $curves   text, colour, dash
#   $ticks    size, text
#   $marks    size, text: vertical lines
#   is_time, low, high, mark_count, marks_above, key_width, first_size, last_size,
#   axis_text, size_text
set logscale x 2
set xrange [first_size / 1.3:last_size * 1.3]
set xlabel word_at(size_text)
set xtics ()
unset mxtics
do for [i = 1:|$ticks|] {
    set xtics add (word_at(word($ticks[i], 2)) real(word($ticks[i], 1)))
}
if (is_time) {
    bottom = low / 1.5
    top = high * 1.5
    eval TIME_AXIS
} else {
    set ylabel word_at(axis_text)
    if (high > 100 * low) { set logscale y; set format y "%g" } else { set yrange [0:*] }
}
set rmargin key_width + 10
set key at graph 1.01, graph 1 left top vertical maxrows 30
if (marks_above && mark_count > 0) { set tmargin 6.8 }
set style textbox opaque noborder
do for [i = 1:mark_count] {
    at = real(word($marks[i], 1))
    late = at * at > first_size * last_size
    set arrow from at, graph 0 to at, graph 1 nohead dashtype 3 linewidth 1.5 linecolor rgb INK
    name = word_at(word($marks[i], 2))
    if (marks_above) { set label name at at, graph 1 center offset 0, 0.8 }
    if (!marks_above && late) { set label name at at, graph 0 right offset -1, 1.5 * i front boxed }
    if (!marks_above && !late) { set label name at at, graph 1 left offset 1, -1.5 * i front boxed }
}
field(i, n) = int(word($curves[i], n))

plot for [i = 1:|$curves|] $points index i - 1 using 1:2 with linespoints \
     title word_at(field(i, 1)) linewidth 2 dashtype field(i, 3) + 1 pointsize 0.8 \
     pointtype marker(field(i, 2)) - (field(i, 3) > 0 && marker(field(i, 2)) > 4) \
     linecolor rgb colour(field(i, 2))
