# Labelled bars. Lengths are shares of the track, and heights are from the panel's top.
#   $names    height, name, detail
#   $bars     height, style, length or -1 for only words, low and high of a range, words, 1 if failed
#   words_width, lettered
left = panel_x + 16 * lettered
right = panel_x + panel_width
track = right - left - 7.4 * max(words_width, 15) - 9
eval stroke(panel_x, panel_y + 3, right, panel_y + 3, RULE)
do for [i = 1:|$names|] {
    y = down(panel_y + field($names[i], 1))
    set label word_at(word($names[i], 2)) at screen across(panel_x), y font plain(13) textcolor rgb INK
    set label word_at(word($names[i], 3)) at screen across(right), y right font plain(11) \
        textcolor rgb FAINT
}
do for [i = 1:|$bars|] {
    y = panel_y + field($bars[i], 1)
    style = field($bars[i], 2)
    share = field($bars[i], 3)
    low = left + track * field($bars[i], 4)
    high = left + track * field($bars[i], 5)
    words = word_at(word($bars[i], 6))
    if (lettered) { eval lettering(panel_x, y, style) }
    if (share < 0) {
        ink = field($bars[i], 7) > 0 ? ALARM : INK
        set label words at screen across(left), down(y) textcolor rgb ink
    } else {
        eval box(left, y - 6, left + track, y + 7, TRACK)
        eval box(left, y - 6, left + max(track * share, 1.5), y + 7, colour(style))
        set label words at screen across(left + track + 9), down(y) textcolor rgb INK
    }
    # A range that is shorter than a pixel or two would only blot the bar out.
    if (high > low + 2) {
        eval stroke(low, y + 0.5, high, y + 0.5, INK)
        eval stroke(low, y - 3, low, y + 4, INK)
        eval stroke(high, y - 3, high, y + 4, INK)
    }
}
eval DRAW_FRAME
