//! Draws the ratios to Rapier.

const MEASURES: [(&str, &str); 3] =
    [("Step", "#0072b2"), ("Rollback frame", "#e69f00"), ("Snapshot", "#009e73")];
/// In pixels: where a bar begins, its length at a ratio of 1, and the height of a scene's three.
const LEFT: f64 = 90.0;
const UNIT: f64 = 400.0;
const PITCH: usize = 56;

/// An SVG with three bars for each scene.
pub fn draw(scenes: &[(&str, [f64; 3])]) -> String {
    let text = |x: f64, y: usize, fill: &str, words: &str| {
        format!("<text x='{x:.0}' y='{y}' fill='{fill}'>{words}</text>\n")
    };
    let longest = scenes.iter().flat_map(|scene| scene.1).fold(1.0, f64::max);
    let (width, height, rapier) =
        (LEFT + longest * UNIT + 60.0, 40 + scenes.len() * PITCH, LEFT + UNIT);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width:.0} {height}' width='{width:.0}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <path d='M{rapier} 26V{height}' stroke='gray' stroke-dasharray='4'/>\n"
    );
    svg += &text(rapier - 30.0, 18, "black", "Rapier = 1");
    for ((name, color), x) in MEASURES.into_iter().zip([0.0, 50.0, 160.0]) {
        svg += &text(LEFT + x, 18, color, name);
    }
    for (top, (scene, ratios)) in (32..).step_by(PITCH).zip(scenes) {
        svg += &text(10.0, top + 27, "black", scene);
        for ((y, ratio), (_, color)) in (top..).step_by(15).zip(ratios).zip(MEASURES) {
            svg += &format!(
                "<rect x='{LEFT}' y='{y}' width='{:.1}' height='13' fill='{color}'/>\n",
                ratio * UNIT
            );
            svg += &text(LEFT + ratio * UNIT + 5.0, y + 11, "black", &format!("{ratio:.2}"));
        }
    }
    svg + "</svg>\n"
}
