//! A bar chart of each suite's main answer.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::page;
use super::timed::Timed;

pub struct Chart {
    pub suite: &'static str,
    title: &'static str,
    /// Each bar's label, and its benchmark within the suite.
    bars: &'static [(&'static str, &'static str)],
}

pub const ALL: [Chart; 3] = [
    Chart {
        suite: "stores",
        title: "Writing 8,192 little-endian ints byte by byte",
        bars: &[
            ("a bounds check for each byte", "set_int::le_bytes::Fenced"),
            ("without the checks", "set_int::le_bytes_unchecked::Fenced"),
            ("and with the stores merged", "set_int::le_bytes_unchecked::Rolled"),
            ("and unrolled", "set_int::le_bytes_unchecked::Scalar"),
            ("and vectorised", "set_int::le_bytes_unchecked::Plain"),
        ],
    },
    Chart {
        suite: "inline",
        title: "Reading one int field of 100 structs, all in the cache",
        bars: &[
            ("boxed, behind a call", "q32int::ref_to_val::Contiguous::100"),
            ("flattened, behind a call", "q32int::val_to_val::Contiguous::100"),
            ("boxed, one in each pass", "sum::boxed_rolled::Contiguous::100"),
            ("flattened, one in each pass", "sum::flattened_rolled::Contiguous::100"),
            ("boxed, unrolled", "sum::boxed::Contiguous::100"),
            ("flattened, vectorised", "sum::flattened::Contiguous::100"),
        ],
    },
    Chart {
        suite: "acmp",
        title: "Comparing a pointer with a fresh object",
        bars: &[
            ("an Arc: not folded", "known_new_arc::left"),
            ("an Rc: not folded", "known_new_rc::left"),
            ("a Box: not folded", "known_new::left"),
            ("an allocation alone", "control::escaped"),
            ("a local: folded", "known_new_stack::left"),
            ("a call alone", "control::call"),
        ],
    },
];

const WIDTH: u32 = 720;
const BAR_HEIGHT: u32 = 32;
const INK: RGBColor = RGBColor(0x1f, 0x23, 0x28);
const BAR: RGBColor = RGBColor(0x2f, 0x6f, 0xb7);
/// The chart brings its own background, so that it reads the same on light and dark pages.
const CARD: RGBColor = RGBColor(0xf6, 0xf8, 0xfa);

impl Chart {
    pub fn draw(&self, timed: &Timed, path: &Path) -> Result<()> {
        let times = self.bars.iter().map(|(_, name)| timed.ns(&format!("{}::{name}", self.suite)));
        let times = times.collect::<Result<Vec<_>>>()?;
        let (count, longest) = (times.len() as u32, times.iter().copied().fold(0.0, f64::max));
        let text = |size: u32, side| {
            ("sans-serif", size).into_font().color(&INK).pos(Pos::new(side, VPos::Center))
        };

        let height = 90 + count * BAR_HEIGHT;
        let card = SVGBackend::new(path, (WIDTH, height)).into_drawing_area();
        card.fill(&CARD)?;
        card.draw_text(self.title, &text(22, HPos::Left), (16, 26))?;
        card.draw_text(&timed.machine(), &text(15, HPos::Left), (16, height as i32 - 18))?;
        let mut plot = ChartBuilder::on(&card)
            .margin_top(50)
            .margin_bottom(40)
            .margin_left(230)
            .margin_right(90)
            .build_cartesian_2d(0.0..longest, f64::from(count)..0.0)?;
        for (row, (&(label, _), &time)) in (0..).zip(self.bars.iter().zip(&times)) {
            let middle = f64::from(row) + 0.5;
            plot.draw_series([Rectangle::new(
                [(0.0, middle - 0.35), (time, middle + 0.35)],
                BAR.filled(),
            )])?;
            let ((left, y), (right, _)) =
                (plot.backend_coord(&(0.0, middle)), plot.backend_coord(&(time, middle)));
            card.draw_text(label, &text(17, HPos::Right), (left - 10, y))?;
            card.draw_text(&page::time(time), &text(17, HPos::Left), (right + 8, y))?;
        }
        Ok(card.present()?)
    }
}
