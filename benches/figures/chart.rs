//! A line chart of time against density, as SVG, with time on a logarithmic axis.

use crate::table::grouped;

const COLOURS: [&str; 2] = ["#0072b2", "#d55e00"];
const LEFT: f64 = 80.0;
const RIGHT: f64 = 560.0;
const TOP: f64 = 20.0;
const BOTTOM: f64 = 340.0;

pub(crate) struct Series {
    pub(crate) name: &'static str,
    /// Density from 0 to 1, and milliseconds.
    pub(crate) points: Vec<(f64, f64)>,
}

pub(crate) fn svg(series: &[Series; 2]) -> String {
    let logs = || series.iter().flat_map(|series| &series.points).map(|point| point.1.log10());
    let low = logs().fold(f64::INFINITY, f64::min).floor();
    let high = logs().fold(low + 1.0, f64::max).ceil();
    let x = |density: f64| LEFT + density * (RIGHT - LEFT);
    let y = |time: f64| BOTTOM - (time.log10() - low) / (high - low) * (BOTTOM - TOP);

    let mut parts = vec![
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 400" font-family="sans-serif" font-size="13">"#.to_owned(),
        "<title>Proving time against witness density</title>".to_owned(),
        r#"<rect width="640" height="400" fill="white"/>"#.to_owned(),
        label(x(0.5), BOTTOM + 45.0, "middle", "Witness density"),
        format!(r#"<g transform="rotate(-90)">{}</g>"#, label(-(TOP + BOTTOM) / 2.0, 22.0, "middle", "Proving time (ms)")),
    ];
    for density in (0..=5).map(|step| f64::from(step) / 5.0) {
        parts.push(line(&[(x(density), TOP), (x(density), BOTTOM)], "#ddd", 1));
        parts.push(label(x(density), BOTTOM + 20.0, "middle", &format!("{density:.1}")));
    }
    for time in (low as i32..=high as i32).map(|power| 10f64.powi(power)) {
        let text = if time < 1.0 { time.to_string() } else { grouped(time as usize) };
        parts.push(line(&[(LEFT, y(time)), (RIGHT, y(time))], "#ddd", 1));
        parts.push(label(LEFT - 8.0, y(time) + 4.0, "end", &text));
    }
    for (Series { name, points }, colour) in series.iter().zip(COLOURS) {
        let placed: Vec<_> = points.iter().map(|&(density, time)| (x(density), y(time))).collect();
        parts.extend([format!(r#"<g fill="{colour}">"#), line(&placed, colour, 2)]);
        parts.extend(placed.iter().zip(points).map(|((x, y), (density, time))| {
            let title = format!("<title>{name}: {time:.1} ms at {density:.3}</title>");
            format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5">{title}</circle>"#)
        }));
        parts.extend(placed.last().map(|&(x, y)| label(x + 12.0, y + 4.0, "start", name)));
        parts.push("</g>".to_owned());
    }
    parts.join("\n") + "\n</svg>\n"
}

fn label(x: f64, y: f64, anchor: &str, text: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{text}</text>"#)
}

fn line(points: &[(f64, f64)], colour: &str, width: u8) -> String {
    let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    let points = points.join(" ");
    format!(r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#)
}
