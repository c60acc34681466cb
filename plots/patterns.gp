# Bars by pattern width, against the best kernel.
#   $bars    position, figure, text above the bar, pattern bytes
#   bars, highest, kernel (its figure, or 0), axis_text
eval margins(76, 10, 10, 46)
set xrange [-0.6:bars - 0.4]
set yrange [0:highest * 1.15]
eval x_title("'pattern width (bytes)'")
eval y_title("word_at(axis_text)")
set grid noxtics
set xtics scale 0
set boxwidth 0.86
# The kernel's line is under the bars, and a figure is inside its bar unless that is short.
is_tall(figure) = figure > 0.15 * highest

plot (kernel > 0 ? kernel : -1) with lines linewidth 2 dashtype 2 linecolor rgb colour(1), \
     $bars using 1:2:xticlabels(4) with boxes fillstyle solid noborder linecolor rgb colour(0), \
     $bars using 1:2:(word_if(is_tall($2), $3)) with labels offset 0, -0.7 font plain(11) \
         textcolor rgb PAPER, \
     $bars using 1:2:(word_if(!is_tall($2), $3)) with labels offset 0, 0.6 font plain(11) \
         textcolor rgb INK
