# A heat map over local size (across) and global size (up).
#   $cells    column, row, figure, its text, 1 if it is the best, 1 if a point there failed
#   $gaps     column, row, text, 1 if it failed: cells with no figure
#   $columns, $rows    the text of each
#   high, is_time, axis_text
columns = |$columns|
rows = |$rows|
longest = 0
do for [i = 1:columns] { longest = max(longest, strlen(word_at($columns[i]))) }
left = 76
do for [i = 1:rows] { left = max(left, 26 + 7 * strlen(word_at($rows[i]))) }
# Cells that have room for their figures need no colour scale.
labelled = (panel_width - left - 22.0) / columns >= max(42, 7 * log10(high) + 11)
right = labelled ? 22 : 80
cell_width = real(panel_width - left - right) / columns
eval margins(left, right, 8, 46)
unset grid
unset border
unset xtics
unset ytics
set xrange [-0.5:columns - 0.5]
set yrange [-0.5:rows - 0.5]
eval x_title("'local size (work-items per group)'")
eval y_title("'global size'")
do for [i = 1:columns:int(ceil((7 * longest + 8) / cell_width))] {
    set label word_at($columns[i]) at first i - 1, graph 0 center offset 0, -0.7 font plain(11)
}
do for [i = 1:rows] {
    set label word_at($rows[i]) at graph 0, first i - 1 right offset -0.5, 0 font plain(11)
}

# Viridis, which gets lighter all the way. Lighter is faster.
set palette defined (0 "#440154", 1 "#3b528b", 2 "#21918c", 3 "#5ec962", 4 "#fde725")
set palette maxcolors 64
if (is_time) { set palette negative }
set cbrange [0:high]
set cbtics font ",11"
set colorbox user origin across(panel_x + panel_width - 74), down(panel_y + panel_height - 46) \
    size across(10), (panel_height - 54) / picture_height
if (labelled) { unset colorbox }
set label word_at(axis_text) at screen across(panel_x + panel_width - 5), graph 0.5 center \
    rotate by 90 textcolor rgb FAINT
is_light(figure) = (figure > 0.5 * high) != is_time
ink_on(figure) = is_light(figure) ? 0x000000 : 0xffffff
only_if(flag, value) = flag != 0 ? value : NaN

plot $gaps using 1:2:(0.49):(0.48):($4 != 0 ? 0xfbe3d3 : 0xf0f0f0) with boxxyerror \
         fillstyle solid noborder linecolor rgb variable, \
     $cells using 1:2:(0.49):(0.48):3 with boxxyerror fillstyle solid noborder linecolor palette, \
     $cells using 1:2:(word_if(labelled, $4)):(ink_on($3)) with labels \
         font plain(11) textcolor rgb variable, \
     $gaps using 1:2:(word_if(labelled, $3)) with labels font plain(11) textcolor rgb INK, \
     $gaps using ($1 - 0.41 * labelled):(only_if($4, $2)) with points pointtype 2 linewidth 2 \
         linecolor rgb colour(1), \
     $cells using ($1 - 0.41 * labelled):(only_if($6, $2)):(ink_on($3)) with points pointtype 2 \
         linewidth 2 linecolor rgb variable, \
     $cells using 1:(only_if($5, $2)):(0.49):(0.48) with boxxyerror fillstyle empty \
         linewidth 3 linecolor rgb 0x000000
