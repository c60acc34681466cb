# Curves over a size: a rate or a time, with marks at some sizes.
#   $points   size, figure: one block for each curve
#   $curves   style, how many points there are to a marker
#   $ticks    size, text
#   $marks    size, text: vertical lines
#   is_time, low, high, mark_count, first_size, last_size, axis_text, size_text
mark_rows = min(mark_count, 2)
eval margins(76, 20, 10 + 14 * mark_rows, 46)
set logscale x 2
set xrange [first_size / 1.3:last_size * 1.3]
eval x_title("word_at(size_text)")
set xtics ()
unset mxtics
do for [i = 1:|$ticks|:int(ceil(|$ticks| * 68.0 / (panel_width - 96)))] {
    set xtics add (word_at(word($ticks[i], 2)) field($ticks[i], 1))
}
eval y_title("axis_title(axis_text)")
bottom = low / 1.5
top = high * 1.5
if (is_time || high > 100 * low) { eval LOG_AXIS } else { set yrange [0:high * 1.08] }
do for [i = 1:mark_count] {
    at = field($marks[i], 1)
    set arrow from at, graph 0 to at, graph 1 nohead dashtype 3 linewidth 1.5 linecolor rgb INK
    set label word_at(word($marks[i], 2)) at at, screen down(panel_y + 14 * (mark_rows - (i - 1) % mark_rows)) \
        center font plain(11) textcolor rgb INK
}
style_of(i) = field($curves[i], 1)

plot for [i = 1:|$curves|] $points index i - 1 using 1:2 with linespoints linewidth 1.8 \
     dashtype dash(style_of(i)) pointtype marker(style_of(i)) pointsize 0.9 \
     pointinterval int(field($curves[i], 2)) linecolor rgb colour(style_of(i))
