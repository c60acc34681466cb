# A roofline: ceilings of arithmetic, reached along the slope of the memory's bandwidth.
#   $ceilings    figure, name, figure as text: the highest first
#   $kernels     operations a byte, figure, style
#   bandwidth, cache (or 0), bandwidth_text, cache_text
#   peak, lowest, least_intensity, most_intensity, kernel_count
left = least_intensity / 4
right = max(most_intensity, peak / bandwidth) * 4
bottom = min(left * bandwidth, lowest) / 1.5
# The slopes are named above the highest ceiling.
plot_height = panel_height - 56.0
top = peak * (peak / bottom)**(44 / (plot_height - 44))
eval margins(76, 112, 10, 46)
set logscale xy
set xrange [left:right]
set yrange [bottom:top]
set format x "%g"
set format y "%.7g"
eval x_title("'operations for each byte moved'")
eval y_title("'10⁹ operations a second'")
steepest = max(cache, bandwidth)

# Each ceiling's name stands at the right, pushed down as far as the one above it needs.
edge = panel_x + panel_width - 112
named = 0
do for [i = 1:|$ceilings|] {
    rate = field($ceilings[i], 1)
    y = panel_y + 10 + plot_height * log(top / rate) / log(top / bottom)
    named = max(y, named + 14)
    set arrow from rate / steepest, rate to right, rate nohead linewidth 2 linecolor rgb colour(0)
    eval stroke(edge, y, edge + 10, named, colour(0))
    set label word_at(word($ceilings[i], 2)) . " " . word_at(word($ceilings[i], 3)) \
        at screen across(edge + 13), down(named) font plain(11) textcolor rgb INK
}
do for [i = 1:1 + (cache > 0)] {
    rate = i == 1 ? bandwidth : cache
    look = sprintf(" linewidth 2 dashtype %d", i)
    eval "set arrow from left, left * rate to peak / rate, peak nohead linecolor rgb colour(i)" . look
    y = panel_y + 3 + 16 * i
    eval stroke(panel_x + 86, y, panel_x + 110, y, colour(i)) . look
    set label word_at(i == 1 ? bandwidth_text : cache_text) at screen across(panel_x + 116), down(y) \
        font plain(11) textcolor rgb INK
}
do for [i = 1:kernel_count] {
    style = field($kernels[i], 3)
    set label "" at field($kernels[i], 1), field($kernels[i], 2) front point \
        pointtype marker(style) linewidth 1.5 linecolor rgb colour(style)
}

plot bottom / 10
