# Each function draws one chart, as r.py describes it, into a PDF file. Lengths are in points.

open_page <- function(chart) {
  cairo_pdf(chart$file, chart$page[1] / 72, chart$page[2] / 72, pointsize = 10, family = chart$look$font)
}

has <- function(letters, letter) grepl(letter, letters, fixed = TRUE)

# The parts of a mark, with NA between them.
parted <- function(values, sizes) unlist(lapply(split(values, rep(seq_along(sizes), sizes)), c, NA))

draw_base <- function(chart) {
  look <- chart$look
  open_page(chart)
  face <- if (look$bold) 2 else 1
  par(plt = (chart$area / chart$page)[c(1, 3, 2, 4)], xaxs = "i", yaxs = "i", xpd = NA, font = face, font.axis = face)
  plot.new()
  plot.window(0:1, 0:1)
  rect(0, 0, 1, 1, col = look$ground, border = NA)
  rule <- function(...) segments(..., col = look$grid_style$col, lty = look$grid_style$lty, lwd = look$grid_style$lwd)
  if (has(look$grid, "x")) rule(chart$across$at, 0, chart$across$at, 1)
  if (has(look$grid, "y")) rule(0, chart$up$at, 1, chart$up$at)
  circle <- 4.5 # a circle's diameter at cex 1
  for (m in chart$marks) {
    x <- parted(m$x, m$sizes)
    y <- parted(m$y, m$sizes)
    switch(m$shape,
      lines = lines(x, y, col = m$col, lwd = m$lwd, lty = m$lty),
      polygons = polygon(x, y, col = m$fill, border = m$col, lwd = m$lwd),
      markers = points(x, y, col = m$col, bg = m$fill, lwd = m$lwd, pch = m$pch, cex = m$size / circle)
    )
  }
  size <- chart$area[3:4] - chart$area[1:2]
  line <- 12
  for (k in 1:3) {
    a <- chart[[c("across", "up", "second")[k]]]
    if (is.null(a)) next
    side <- c(1, 2, 4)[k]
    gap <- max(look$tick_length, 0) + 3
    axis(side, a$at, if (a$angle == 0) a$texts else FALSE, las = 1, gap.axis = -1, tcl = -look$tick_length / line,
         mgp = c(3, (gap - 2 * (k == 1)) / line, 0), lwd = look$frame_width / 0.75, tick = k > 1 || look$frame != "l")
    if (a$angle > 0) text(a$at, -gap / size[2], a$texts, srt = a$angle, adj = c(1, if (a$angle == 90) 0.5 else 1))
    if (!is.null(a$label)) {
      mtext(a$label, side, (chart$depths[k] - look$label_size) / line, cex = look$label_size / 10, font = face)
    }
  }
  if (has(look$frame, "t")) box(lwd = look$frame_width / 0.75)
  for (l in chart$labels) {
    text(l$at[1], l$at[2], l$text, adj = l$anchor, cex = l$size / 10, col = l$colour, font = if (l$bold) 2 else face)
  }
  if (!is.null(chart$title)) title(chart$title, line = 0.6, cex.main = look$label_size / 9)
  key <- chart$legend
  if (!is.null(key)) {
    each <- function(shape, name) unlist(lapply(key$samples, function(s) if (is.null(s[[shape]])) NA else s[[shape]][[name]]))
    either <- function(a, b) ifelse(is.na(a), b, a)
    reach <- chart$reach / c(size, size)
    inset <- 4 / size
    place <- switch(key$side,
      inside = c(inset + key$corner * (1 - 2 * inset), key$corner), right = c(1 + reach[3], key$corner[2], 0, key$corner[2]),
      top = c(0.5, 1 + reach[2] + inset[2], 0.5, 0), bottom = c(0.5, -reach[4], 0.5, 1)
    )
    filled <- !is.na(each("polygons", "fill"))
    arguments <- list(
      place[1], place[2], key$names, xjust = place[3], yjust = place[4], ncol = key$columns, title = key$heading,
      cex = look$legend_size / 10, bty = if (is.null(look$legend_frame)) "n" else "o", bg = "white", y.intersp = 1.1,
      col = either(each("markers", "col"), either(each("lines", "col"), each("polygons", "col"))),
      pch = ifelse(filled, 22, each("markers", "pch")), pt.bg = either(each("markers", "fill"), each("polygons", "fill")),
      pt.cex = ifelse(filled, 2, each("markers", "size") / circle), pt.lwd = either(each("markers", "lwd"), 1)
    )
    if (any(!is.na(each("lines", "lty")))) {
      arguments <- c(arguments, list(lty = either(each("lines", "lty"), "blank"), lwd = either(each("lines", "lwd"), 1)))
    }
    do.call(legend, arguments, quote = TRUE)
  }
  invisible(dev.off())
}

# One layer for all marks of a shape: ggplot2 takes long over each layer.
ggplot_layer <- function(marks, shape) {
  marks <- Filter(function(m) m$shape == shape, marks)
  if (!length(marks)) return(NULL)
  all <- function(name) unlist(lapply(marks, `[[`, name))
  each <- function(name) rep(all(name), lengths(lapply(marks, `[[`, "x")))
  points <- data.frame(x = all("x"), y = all("y"), part = rep(seq_along(all("sizes")), all("sizes")))
  where <- aes(x, y, group = part)
  switch(shape,
    polygons = geom_polygon(where, points, colour = each("col"), fill = each("fill"), linewidth = each("lwd") / .pt),
    lines = geom_path(where, points, colour = each("col"), linetype = each("lty"), linewidth = each("lwd") / .pt),
    markers = geom_point(where, points, colour = each("col"), fill = each("fill"), shape = each("pch"),
                         stroke = 2 * each("lwd") / .stroke, size = (each("size") / 0.75 - each("lwd")) / .pt)
  )
}

ggplot_legend <- function(key) {
  pen <- function(s) grid::gpar(col = s$col, fill = s$fill, lwd = s$lwd, lty = s$lty, fontsize = s$size / 0.75, lineend = "butt")
  glyph <- function(data, params, size) {
    s <- key$samples[[data$stroke]] # the guide below puts the entry's number there
    side <- if (isTRUE(s$box)) c(0.75, 0.5) else c(0.88, 0.88)
    grid::grobTree(
      if (!is.null(s$stem)) grid::segmentsGrob(0.5, 0.1, 0.5, 0.9, gp = pen(s$stem)),
      if (!is.null(s$polygons)) grid::rectGrob(width = side[1], height = side[2], gp = pen(s$polygons)),
      if (isTRUE(s$box)) grid::segmentsGrob(0.125, 0.5, 0.875, 0.5, gp = pen(s$stem)),
      if (!is.null(s$lines)) grid::segmentsGrob(0.1, 0.5, 0.9, 0.5, gp = pen(s$lines)),
      if (!is.null(s$markers)) grid::pointsGrob(unit(0.5, "npc"), unit(0.5, "npc"), s$markers$pch, gp = pen(s$markers))
    )
  }
  entries <- seq_along(key$samples)
  list(
    geom_point(aes(NA_real_, NA_real_, alpha = entry), data.frame(entry = factor(entries)), na.rm = TRUE, key_glyph = glyph),
    scale_alpha_manual(key$heading, values = rep(1, length(entries)), labels = key$names),
    guides(alpha = guide_legend(ncol = key$columns, override.aes = list(stroke = entries))),
    theme(legend.position = if (key$side == "inside") 0.02 + 0.96 * key$corner else key$side,
          legend.justification = if (key$side == "inside") key$corner else "center")
  )
}

draw_ggplot <- function(chart) {
  suppressPackageStartupMessages(library(ggplot2))
  look <- chart$look
  open_page(chart)
  scale <- function(make, a) {
    make(a$label, breaks = a$at, labels = a$texts, minor_breaks = if (look$minor) a$minor, expand = c(0, 0))
  }
  when <- function(shown, element) if (shown) element else element_blank()
  rule <- function(share) {
    element_line(look$grid_style$col, share * look$grid_style$lwd / .pt, look$grid_style$lty)
  }
  edge <- element_line(look$frame_colour, look$frame_width / 0.75 / .pt)
  angle <- max(chart$across$angle, 0)
  boxed <- has(look$frame, "t")
  plot <- ggplot() + lapply(c("polygons", "lines", "markers"), ggplot_layer, marks = chart$marks) +
    scale(scale_x_continuous, chart$across) + scale(scale_y_continuous, chart$up) + ggtitle(chart$title) +
    coord_cartesian(0:1, 0:1, expand = FALSE, clip = "off") + theme_grey(11, look$font) +
    theme(
      text = element_text(face = if (look$bold) "bold" else "plain"), axis.text = element_text(size = 10, colour = look$ink),
      axis.title = element_text(size = look$label_size), legend.text = element_text(size = look$legend_size),
      axis.text.x = if (angle) element_text(angle = angle, hjust = 1, vjust = if (angle == 90) 0.5 else 1) else element_text(),
      plot.title = element_text(hjust = look$title_anchor), plot.background = element_blank(),
      panel.background = element_rect(look$ground, NA), axis.ticks.length = unit(look$tick_length, "pt"),
      panel.border = when(boxed, element_rect(NA, look$frame_colour, edge$linewidth)),
      axis.line.x = when(!boxed && has(look$frame, "b"), edge), axis.line.y = when(!boxed && has(look$frame, "l"), edge),
      panel.grid.major.x = when(has(look$grid, "x"), rule(1)), panel.grid.minor.x = when(has(look$grid, "x"), rule(0.5)),
      panel.grid.major.y = when(has(look$grid, "y"), rule(1)), panel.grid.minor.y = when(has(look$grid, "y"), rule(0.5)),
      legend.key = element_rect(if (look$name == "ggplot") "grey95" else NA, NA), legend.key.size = unit(16, "pt"),
      legend.text.align = 0,
      legend.box.spacing = unit(max(11, chart$reach[3] * identical(chart$legend$side, "right")), "pt")
    )
  if (!is.null(chart$legend)) plot <- plot + ggplot_legend(chart$legend)
  table <- ggplotGrob(plot)
  cell <- table$layout[table$layout$name == "panel", ]
  table$widths[cell$l] <- unit(chart$area[3] - chart$area[1], "bigpts")
  table$heights[cell$t] <- unit(chart$area[4] - chart$area[2], "bigpts")
  words <- lapply(chart$labels, function(l) {
    pen <- grid::gpar(fontsize = l$size, col = l$colour, fontface = if (l$bold || look$bold) 2 else 1)
    grid::textGrob(l$text, l$at[1], l$at[2], hjust = l$anchor[1], vjust = l$anchor[2], gp = pen)
  })
  grid::grid.draw(gtable::gtable_add_grob(table, do.call(grid::grobTree, words), cell$t, cell$l, clip = "off"))
  invisible(dev.off())
}
