# A heat map over local size (across) and global size (up).
#   $cells    column, row, figure, its text, 1 if it is the best, 1 if a point there failed
#   $gaps     column, row, text, 1 if it failed: cells with no figure
#   $columns, $rows    position and text of each tick
#   columns, rows, high, is_time, labelled, axis_text
set lmargin 15
set rmargin 14
set bmargin 4
unset key
unset grid
unset border
unset xtics
unset ytics
set xrange [-0.5:columns - 0.5]
set yrange [-0.5:rows - 0.5]
set xlabel "local size (work-items per group)" offset 0, -1.2
set ylabel "global size (work-items)" offset -9.5, 0
do for [i = 1:|$columns|] {
    set label word_at(word($columns[i], 2)) at first real(word($columns[i], 1)), graph 0 \
        center offset 0, -0.9
}
do for [i = 1:|$rows|] {
    set label word_at(word($rows[i], 2)) at graph 0, first real(word($rows[i], 1)) \
        right offset -0.7, 0
}

# Viridis, which gets lighter all the way. Lighter is faster.
set palette defined (0 "#440154", 1 "#3b528b", 2 "#21918c", 3 "#5ec962", 4 "#fde725")
set palette maxcolors 64
if (is_time) { set palette negative }
set cbrange [0:high]
set cblabel word_at(axis_text) offset 1, 0
is_light(figure) = (figure > 0.5 * high) != is_time
ink_on(figure) = is_light(figure) ? 0x000000 : 0xffffff
only_if(flag, value) = flag != 0 ? value : NaN

plot $gaps using 1:2:(0.49):(0.48):($4 != 0 ? 0xfbe3d3 : 0xf0f0f0) with boxxyerror \
         fillstyle solid noborder linecolor rgb variable, \
     $cells using 1:2:(0.49):(0.48):3 with boxxyerror fillstyle solid noborder linecolor palette, \
     $cells using 1:2:(word_if(labelled, $4)):(ink_on($3)) with labels \
         font ",10" textcolor rgb variable, \
     $gaps using 1:2:(word_if(labelled, $3)) with labels font ",10" textcolor rgb INK, \
     $gaps using ($1 - 0.38 * labelled):(only_if($4, $2)) with points pointtype 2 linewidth 2 \
         linecolor rgb colour(1), \
     $cells using ($1 - 0.38 * labelled):(only_if($6, $2)):(ink_on($3)) with points pointtype 2 \
         linewidth 2 linecolor rgb variable, \
     $cells using 1:(only_if($5, $2)):(0.49):(0.48) with boxxyerror fillstyle empty \
         linewidth 3 linecolor rgb 0x000000
