# Devices side by side: a row for each kind of work, with a marker for each device.
#   $points   figure, row, text, side for the text (-1, 0 for none, 1): one block for each series
#   $series   text, colour
#   $rows     row, text
#   rows, label_width, low, high, axis_text
set lmargin label_width + 3
set rmargin 4
set bmargin 5 + 1.25 * |$series|
set logscale x
set xrange [low / 1.8:high * 1.8]
set format x "%.8g"
set xlabel word_at(axis_text)
if (high / low < 300) {
    set xtics ()
    do for [power = -4:7] {
        set xtics add (1 * 10.0**power, 2 * 10.0**power, 5 * 10.0**power)
    }
}
set yrange [rows - 0.4:-0.8]
set ytics 1 format "" scale 0
set key at graph 0, screen 0.01 left bottom
do for [i = 1:|$rows|] {
    set label word_at(word($rows[i], 2)) at graph 0, first real(word($rows[i], 1)) \
        right offset -1, 0
}
field(i, n) = int(word($series[i], n))

plot for [i = 1:|$series|] $points index i - 1 using 1:2 with points title word_at(field(i, 1)) \
         pointtype marker(field(i, 2)) pointsize 1.1 linecolor rgb colour(field(i, 2)), \
     $points using 1:2:(word_if($4 > 0, $3)) with labels left offset 1.2, 0 \
         font ",10" textcolor rgb FAINT notitle, \
     $points using 1:2:(word_if($4 < 0, $3)) with labels right offset -1.2, 0 \
         font ",10" textcolor rgb FAINT notitle
