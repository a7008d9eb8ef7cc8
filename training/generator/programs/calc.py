"""Draw charts with LibreOffice: each is a flat OpenDocument drawing that holds one chart and its table of values."""

from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from training.generator import lettering, wording
from training.generator.programs import pages
from training.generator.spec import Axis, Chart, Look, Panel, Series

NAMESPACES = {
    "office": "office", "style": "style", "text": "text", "table": "table", "draw": "drawing", "chart": "chart",
    "svg": "svg-compatible", "fo": "xsl-fo-compatible",
}  # fmt: skip
SYMBOLS = {"o": "circle", "s": "square", "D": "diamond", "^": "arrow-up", "v": "arrow-down", "<": "arrow-left",
           ">": "arrow-right", "*": "star"}  # fmt: skip


def _add(parent: Element, tag: str, text: str | None = None, **attributes: object) -> Element:
    """An attribute `svg_stroke_width` is written svg:stroke-width."""
    written = {key.replace("_", ":", 1).replace("_", "-"): value for key, value in attributes.items()}
    child = SubElement(parent, tag, {k: str(v).lower() if isinstance(v, bool) else str(v) for k, v in written.items()})
    child.text = text
    return child


def _document(kind: str) -> Element:
    root = Element("office:document", {"office:version": "1.3"})
    root.set("office:mimetype", f"application/vnd.oasis.opendocument.{kind}")
    for prefix, name in NAMESPACES.items():
        root.set(f"xmlns:{prefix}", f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0")
    return root


def _box(x: float, y: float, width: float, height: float) -> dict:
    return {"svg_x": f"{x}pt", "svg_y": f"{y}pt", "svg_width": f"{width}pt", "svg_height": f"{height}pt"}


def _stroke(colour: str, width: float) -> dict:
    return {
        "draw_stroke": "solid" if width else "none",
        "svg_stroke_color": colour,
        "svg_stroke_width": f"{width:.2f}pt",
    }


class _Writer:
    def __init__(self, look: Look, panel: Panel) -> None:
        self.look, self.panel, self.root = look, panel, _document("chart")
        self.styles = _add(self.root, "office:automatic-styles")
        self.turned = "horizontal" in panel.tags
        self.columns: list[tuple[str, np.ndarray]] = []

    def style(self, chart: dict | None = None, graphic: dict | None = None, size: float = 10) -> dict:
        name, look = f"s{len(self.styles)}", self.look
        style = _add(self.styles, "style:style", style_name=name, style_family="chart")
        _add(style, "style:chart-properties", **{f"chart_{key}": value for key, value in (chart or {}).items()})
        _add(style, "style:graphic-properties", **(graphic or {}))
        font = {"fo_font_family": look.font, "fo_font_weight": "bold" if look.bold else "normal"}
        _add(style, "style:text-properties", fo_font_size=f"{size:.1f}pt", fo_color=look.ink, **font)
        return {"chart_style_name": name}

    def column(self, values: np.ndarray, name: str = "") -> str:
        """Adds it to the table, and gives its address. The first category of horizontal bars lies at the bottom."""
        self.columns.append((name, values[:: -1 if self.turned else 1]))
        letters = (" AB"[len(self.columns) // 26] + chr(65 + len(self.columns) % 26)).strip()
        return f"local-table.${letters}$2:.${letters}${len(values) + 1}"

    def title(
        self, parent: Element, text: str | None, size: float, centre: tuple[float, float], angle: int = 0
    ) -> None:
        if text:
            extent = np.array([lettering.width(self.look, [text], size), 1.2 * size])[:: -1 if angle else 1]
            x, y = centre - extent / 2 + (0, extent[1] * bool(angle))
            title = _add(parent, "chart:title", svg_x=f"{x:.1f}pt", svg_y=f"{y:.1f}pt", **self.style(size=size))
            self.styles[-1][0].set("style:rotation-angle", str(angle))
            _add(title, "text:p", wording.typed(text))

    def axis(self, plot: Element, name: str, axis: Axis, area: tuple[float, ...]) -> None:
        look, upright = self.look, (name == "y") != self.turned
        scale = {"display_label": True, "text_overlap": True, "axis_position": "start", "tick_marks_major_outer": True}
        if axis.scale != "category":
            step = float(np.diff(axis.value(axis.places[:2]))[0])
            scale |= {"minimum": axis.range[0], "maximum": axis.range[1], "interval_major": f"{step:.9g}"}
        style = self.style(scale, _stroke(look.frame_colour, look.frame_width))
        self.styles[-1][0].attrib |= {"style:rotation-angle": str(axis.angle), "text:line-break": "false"}
        element = _add(plot, "chart:axis", chart_dimension=name, chart_name=f"primary-{name}", **style)
        left, top, width, height = area
        away = lettering.depth(look, axis, upright) - 0.4 * look.label_size
        centre = (left - away, top + height / 2) if upright else (left + width / 2, top + height + away)
        self.title(element, axis.label, look.label_size, centre, 90 * upright)
        if axis.scale == "category":
            _add(element, "chart:categories", table_cell_range_address=f"local-table.$A$2:.$A${len(axis.ticks) + 1}")
        if "xy"[upright] in look.grid and axis.scale != "category":
            rule = self.style(graphic=_stroke(look.grid_style.colour, look.grid_style.width))
            _add(element, "chart:grid", chart_class="major", **rule)

    def series(self, plot: Element, series: Series, kind: str) -> None:
        sample, y_axis, symbol = series.sample, self.panel.y, {"symbol_type": "none"}
        if style := sample.get("polygons"):
            graphic = _stroke(style.colour, style.width) | {"draw_fill": "solid", "draw_fill_color": style.fill}
        else:
            pen, style = sample.get("lines"), sample.get("markers")
            colour = pen.colour if pen else style.colour
            graphic = _stroke(colour, pen.width if pen else 0) | {"draw_fill_color": colour}
            if style:
                size = f"{style.size:.2f}pt"
                symbol = {"symbol_type": "named-symbol", "symbol_name": SYMBOLS[style.marker]}
                symbol |= {"symbol_width": size, "symbol_height": size}
        domain = self.column(self.panel.x.value(series.x)) if kind == "scatter" else None
        values = y_axis.value(series.y) - (0 if series.base is None else y_axis.value(series.base))
        address = self.column(values, wording.typed(series.name or ""))
        element = _add(
            plot, "chart:series", chart_values_cell_range_address=address, chart_class=f"chart:{kind}",
            chart_label_cell_address=address.split(":")[0][:-1] + "1", **self.style(symbol, graphic),
        )  # fmt: skip
        if domain:
            _add(element, "chart:domain", table_cell_range_address=domain)
        if stems := series.mark("error_bars"):
            errors = {"error_category": "cell-range"}
            for column, side in (("y_high", "upper"), ("y_low", "lower")):
                errors[f"error_{side}_indicator"] = column in series.columns
                if column in series.columns:
                    errors[f"error_{side}_range"] = self.column(np.abs(y_axis.value(series.columns[column]) - values))
            style = self.style(errors, _stroke(stems.style.colour, stems.style.width))
            _add(element, "chart:error-indicator", chart_dimension="y", **style)

    def spacing(self) -> dict:
        """Of bars, in whole percent of a bar's width."""
        panel = self.panel
        width = np.ptp(panel.series[0].marks[0].parts[0][:, int(self.turned)])
        reach, count = panel.series[-1].x[0] - panel.series[0].x[0], len(panel.series)
        gap = (1 / len(panel.x.ticks) - reach - width) / width
        overlap = 1 - reach / max(count - 1, 1) / width
        return {"chart:gap-width": str(round(100 * gap)), "chart:overlap": str(round(100 * overlap))}

    def table(self, parent: Element) -> None:
        names = [wording.typed(text) for text in self.panel.x.texts][:: -1 if self.turned else 1]
        table = _add(parent, "table:table", table_name="local-table")
        _add(_add(table, "table:table-header-columns"), "table:table-column")
        _add(_add(table, "table:table-columns"), "table:table-column", table_number_columns_repeated=len(self.columns))
        heads, rows = _add(_add(table, "table:table-header-rows"), "table:table-row"), _add(table, "table:table-rows")
        for name in ["", *(name for name, _ in self.columns)]:
            _add(_add(heads, "table:table-cell", office_value_type="string"), "text:p", name)
        for k in range(max(len(values) for _, values in self.columns)):
            row = _add(rows, "table:table-row")
            name = names[k] if self.panel.x.scale == "category" else str(k)
            _add(_add(row, "table:table-cell", office_value_type="string"), "text:p", name)
            for _, values in self.columns:
                value = f"{values[k]:.9g}" if k < len(values) and np.isfinite(values[k]) else "NaN"
                _add(row, "table:table-cell", office_value_type="float", office_value=value)

    def chart(self, page: np.ndarray, area: tuple[float, ...]) -> Element:
        look, panel, (left, top, width, height) = self.look, self.panel, area
        kind = "bar" if "bars" in panel.tags else "line" if panel.x.scale == "category" else "scatter"
        body, blank = _add(_add(self.root, "office:body"), "office:chart"), {"draw_stroke": "none", "draw_fill": "none"}
        size = {"svg_width": f"{page[0]}pt", "svg_height": f"{page[1]}pt"}
        chart = _add(body, "chart:chart", chart_class=f"chart:{kind}", **size, **self.style(graphic=blank))
        self.title(chart, panel.title, 1.2 * look.label_size, (left + width / 2, top - 1.3 * look.label_size))
        if legend := panel.legend:
            reach, extent = lettering.overhang(look, panel) + 6, lettering.legend_size(look, panel, legend.columns)
            x, y = (left + width + reach[2], top + (height - extent[1]) / 2)
            shape = {"chart_legend_position": "end", "style_legend_expansion": "high"}
            if legend.side == "bottom":
                x, y = max(left + (width - extent[0]) / 2, 5), top + height + reach[3]
                shape = {"chart_legend_position": "bottom", "style_legend_expansion": "wide"}
            frame = blank | (_stroke(look.legend_frame, 0.6) if look.legend_frame else {})
            style = self.style(graphic=frame, size=look.legend_size)
            _add(chart, "chart:legend", svg_x=f"{x:.1f}pt", svg_y=f"{y:.1f}pt", **shape, **style)
        stacked = "stacked" in panel.tags
        style = self.style({"vertical": self.turned, "stacked": stacked, "series_source": "columns"})
        plot = _add(chart, "chart:plot-area", chart_data_source_has_labels="both", **_box(*area), **style)
        _add(plot, "chart:coordinate-region", **_box(*area))
        self.axis(plot, "x", panel.x, area)
        first = len(self.styles)
        self.axis(plot, "y", panel.y, area)
        if kind == "bar":
            self.styles[first][0].attrib |= self.spacing()
        for series in panel.series[:: -1 if self.turned and not stacked else 1]:
            self.series(plot, series, kind)
        wall = blank | {"draw_fill": "solid", "draw_fill_color": pages.marked_ground(look, panel)}
        _add(plot, "chart:wall", **self.style(graphic=wall))
        self.table(chart)
        return self.root


def _drawing(chart: Chart) -> bytes:
    (panel,), (page, (left, _, _, top)), root = chart.panels, pages.layout(chart), _document("graphics")
    layout = _add(_add(root, "office:automatic-styles"), "style:page-layout", style_name="paper")
    size = {"fo_page_width": f"{page[0]}pt", "fo_page_height": f"{page[1]}pt"}
    _add(layout, "style:page-layout-properties", **size, **{f"fo_margin_{side}": "0pt" for side in ("left", "top")})
    _add(_add(root, "office:master-styles"), "style:master-page", style_name="page", style_page_layout_name="paper")
    sheet = _add(_add(_add(root, "office:body"), "office:drawing"), "draw:page", draw_master_page_name="page")
    holder = _add(_add(sheet, "draw:frame", **_box(0, 0, *page)), "draw:object")
    holder.append(_Writer(chart.look, panel).chart(page, (left, page[1] - top, *panel.size)))
    return tostring(root, "UTF-8", xml_declaration=True)


def write(charts: list[Chart], folder: Path) -> None:
    names = [f"{number}.fodg" for number in range(len(charts))]
    for name, chart in zip(names, charts, strict=True):
        (folder / name).write_bytes(_drawing(chart))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"  # so that several can run at once
    pages.run(["soffice", profile, "--headless", "--convert-to", "pdf", *names], folder, len(charts))
