# $data: two blocks for each chain, with rows of FLIP and triangles: its curve, and its point at the FLIP `equal`.
stats $data using 1:2 nooutput
set xrange [0:STATS_max_x > 0 ? STATS_max_x * 1.05 : 1]
set logscale y 2
set yrange [STATS_min_y / 1.3:STATS_max_y * 1.3]
set format y "%.0f"
set bmargin key_margin(1)
set xlabel 'image error: FLIP of each covered pixel (lower is better)'
set ylabel 'mean triangles of a copy (lower is better)'
set arrow from equal, graph 0 to equal, graph 1 nohead dashtype 2 linecolor rgb 'gray40'
set label 'equal quality' at equal, graph 0.97 offset 0.6,0 font small_font textcolor rgb 'gray40'
plot for [m = 1:count] $data index 2 * m - 2 using 1:2 with linespoints pointtype 7 linewidth 2 \
        linecolor rgb colors[m] title labels[m], \
    for [m = 1:count] $data index 2 * m - 1 using 1:2 with points pointtype 6 pointsize 2.4 linewidth 1.5 \
        linecolor rgb colors[m] notitle
