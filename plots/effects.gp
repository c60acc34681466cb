# How much each parameter matters: a bar for each.
#   $bars    row, percent, its name, text after the bar
#   bars, highest, label_width
set lmargin label_width + 5
set rmargin 4
set xrange [0:highest * 1.35]
set yrange [bars - 0.4:-0.6]
set xlabel "share of the variance in log speed (%)"
unset ytics
unset key
do for [i = 1:|$bars|] {
    set label word_at(word($bars[i], 3)) at graph 0, first i - 1 right offset -1, 0
}

plot $bars using ($2 / 2):1:($2 / 2):(0.35) with boxxyerror fillstyle solid noborder \
         linecolor rgb colour(0), \
     $bars using 2:1:(word_at($4)) with labels left offset 1, 0 textcolor rgb INK
