# A tuning: each try, and the best so far.
#   $dots, $steps    try, figure
#   $failures        try
#   tries, is_time, axis_text
stats $dots using 2 nooutput
eval margins(76, 20, 10, 46)
set xrange [0:tries * 1.02 + 0.5]
if (tries > 1000) { set xtics 10**floor(log10(tries / 2.0)) * 2 }
eval x_title("'try'")
eval y_title("axis_title(axis_text)")
bottom = is_time ? STATS_min / 1.5 : 0
top = STATS_max * (is_time ? 1.5 : 1.08)
if (is_time) { eval LOG_AXIS } else { set yrange [bottom:top] }

plot $dots using 1:2 with points pointtype 7 pointsize 0.45 linecolor rgb colour(5), \
     $failures using 1:(bottom) with points pointtype 2 pointsize 0.7 linecolor rgb colour(1), \
     $steps using 1:2 with steps linewidth 2.5 linecolor rgb colour(0)
