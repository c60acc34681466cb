# A tuning: each try, and the best so far.
#   $dots, $steps    try, figure
#   $failures        try
#   tries, any_failed, is_time, axis_text
stats $dots using 2 nooutput
set xrange [0:tries * 1.02 + 0.5]
set xlabel "try"
set rmargin 20
set key at graph 1.01, graph 1 left top vertical
if (is_time) {
    bottom = STATS_min / 1.5
    top = STATS_max * 1.5
    eval TIME_AXIS
} else {
    bottom = 0
    set yrange [bottom:STATS_max * 1.08]
    set ylabel word_at(axis_text)
}

plot $dots using 1:2 with points pointtype 7 pointsize 0.45 linecolor rgb colour(5) title "a try", \
     $failures using 1:(bottom) with points pointtype 2 pointsize 0.7 linecolor rgb colour(1) \
         title (any_failed ? "failed" : ""), \
     $steps using 1:2 with steps linewidth 2.5 linecolor rgb colour(0) title "best so far"
