# Shared by every chart. lodbench first sets kind, heading, subheading, count, labels, colors and $data.
# kind is png or svg for a file. In a report it is wide or narrow, and the page has the headings and the methods' key.
set encoding utf8
narrow = kind eq 'narrow'
in_page = narrow || kind eq 'wide'
if (kind eq 'png') { set terminal pngcairo size 1100,600 font 'sans,12' noenhanced background 'white' }
if (kind eq 'svg') { set terminal svg size 1100,600 dynamic font 'sans,15' noenhanced background 'white' }
if (kind eq 'wide') { set terminal svg size 900,400 dynamic font 'sans,14' noenhanced }
if (narrow) { set terminal svg size 350,320 dynamic font 'sans,12' noenhanced }
small_font = kind eq 'png' ? 'sans,10' : in_page ? 'sans,11' : 'sans,13'
set border 3 linecolor rgb '#777777'
set tics nomirror out scale 0.5 textcolor rgb '#333333'
set grid ytics linetype 1 linecolor rgb '#e4e4e4'
if (in_page) {
    set key tmargin right horizontal Left reverse samplen 2
} else {
    set label heading at screen 0.015,0.96 font (kind eq 'png' ? 'sans,16' : 'sans,21')
    set label subheading at screen 0.015,0.91 textcolor rgb '#555555'
    set tmargin at screen 0.85
    set rmargin at screen 0.97
    # Long labels leave room for fewer columns in the key.
    longest = 0
    do for [m = 1:count] { longest = strlen(labels[m]) > longest ? strlen(labels[m]) : longest }
    key_columns = longest > 50 ? 1.0 : longest > 28 ? 2.0 : 3.0
    set bmargin 4.5 + ceil(count / key_columns)
    set key at screen 0.5,0.02 center bottom horizontal maxcols 3 Left reverse samplen 2 width 2
}

# The bottom margin for a key with this many entries beside the methods'. -1 leaves it to gnuplot.
key_margin(more) = in_page ? -1 : 5.5 + ceil((count + more) / key_columns)

# Figures that differ twentyfold or more need a logarithmic axis. Set low and high, then: @fit_y
fit_y = "if (high > 20 * low) { set logscale y; set yrange [low / 1.5:high * 1.5]; "
fit_y = fit_y."do for [e = -3:6] { set ytics add (2 * 10.0**e, 5 * 10.0**e) } } else { set yrange [0:high * 1.08] }"

# An x axis of copies, from the first column, with room for two more entries in the key: @fit_copies
fit_copies = "stats $data using 1 nooutput; set xtics (); set xlabel 'copies'; set bmargin key_margin(2); "
fit_copies = fit_copies."if (STATS_max > 30 * STATS_min) { set logscale x; set xrange [STATS_min / 1.2:STATS_max * 1.2] } "
fit_copies = fit_copies."else { set xrange [0:STATS_max * 1.04] }"
