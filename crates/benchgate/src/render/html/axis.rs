//! A scale, in percent of whatever room the page gives it.

use maud::{Markup, html};

/// Beyond this ratio of largest to smallest, bars from zero would hide the small ones.
const WIDEST_LINEAR: f64 = 60.0;
const SMALLEST: f64 = 0.001;

pub struct Axis {
    from: f64,
    to: f64,
    pub logarithmic: bool,
    ticks: Vec<f64>,
}

fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let values = values.into_iter().map(|value| value.clamp(SMALLEST, 1e15));
    values
        .fold(None, |range, x| Some(range.map_or((x, x), |(a, b)| (x.min(a), x.max(b)))))
        .unwrap_or((1.0, 1.0))
}

/// Round numbers from `from` to `to`, at most five.
fn round_steps(from: f64, to: f64) -> Vec<f64> {
    let magnitude = 10f64.powf(((to - from) / 4.0).log10().floor());
    let step =
        [1.0, 2.0, 5.0].map(|n| n * magnitude).into_iter().find(|step| (to - from) / step < 5.0);
    let step = step.unwrap_or(10.0 * magnitude);
    (0..5)
        .map(|n| ((from / step).ceil() + f64::from(n)) * step)
        .filter(|&tick| tick <= to)
        .collect()
}

impl Axis {
    /// From zero where that shows every value.
    pub fn for_times(values: impl IntoIterator<Item = f64>) -> Self {
        let (least, most) = extent(values);
        if most / least > WIDEST_LINEAR {
            return Self::for_ratios([least, most]);
        }
        Self { from: 0.0, to: most * 1.04, logarithmic: false, ticks: round_steps(0.0, most) }
    }

    /// Logarithmic, so that half and double lie equally far from 1.
    pub fn for_ratios(values: impl IntoIterator<Item = f64>) -> Self {
        let (least, most) = extent(values);
        let margin = (most / least).powf(0.06).max(1.002);
        let (from, to) = (least / margin, most * margin);
        let ticks = if to / from < 4.0 {
            round_steps(from, to)
        } else if to / from < 50.0 {
            let powers = from.log10().floor() as i32..=to.log10().floor() as i32;
            let steps = powers.flat_map(|power| [1.0, 2.0, 5.0].map(|n| n * 10f64.powi(power)));
            steps.filter(|step| (from..=to).contains(step)).collect()
        } else {
            let powers = from.log10().ceil() as i32..=to.log10().floor() as i32;
            let stride = powers.clone().count().div_ceil(4).max(1) as i32;
            powers.filter(|power| power % stride == 0).map(|power| 10f64.powi(power)).collect()
        };
        Self { from, to, logarithmic: true, ticks }
    }

    fn share(&self, value: f64) -> f64 {
        let scale = |x: f64| if self.logarithmic { x.max(SMALLEST / 10.0).ln() } else { x };
        ((scale(value) - scale(self.from)) / (scale(self.to) - scale(self.from))).clamp(0.0, 1.0)
    }

    /// From the left.
    pub fn at(&self, value: f64) -> String {
        format!("{:.2}%", 100.0 * self.share(value))
    }

    /// From the top, for an axis that points up.
    pub fn down_at(&self, value: f64) -> String {
        format!("{:.2}%", 100.0 * (1.0 - self.share(value)))
    }

    pub fn ticks(&self) -> &[f64] {
        &self.ticks
    }

    /// A vertical line through the whole row.
    pub fn rule(&self, value: f64, class: &str) -> Markup {
        html! { line class=(class) x1=(self.at(value)) x2=(self.at(value)) y1="0" y2="100%" {} }
    }

    pub fn grid(&self) -> Markup {
        html! { @for &tick in &self.ticks { (self.rule(tick, "grid")) } }
    }

    /// A tick's label, without trailing zeros.
    pub fn short(tick: f64, show: fn(f64) -> String) -> String {
        let text = show(tick);
        let (number, unit) = text.split_at(text.find([' ', '×']).unwrap_or(text.len()));
        format!("{}{unit}", number.parse::<f64>().unwrap_or(tick))
    }

    pub fn labels(&self, show: fn(f64) -> String) -> Markup {
        html! { svg .labels aria-hidden="true" {
            @for &tick in &self.ticks { text x=(self.at(tick)) y="12" { (Self::short(tick, show)) } }
        } }
    }
}
