//! Formats a report as Markdown tables, which the user can paste into notes.

use std::fmt::{Display, Formatter, Result};

use unicode_width::UnicodeWidthStr;

use super::judge::LONGEST;
use super::report::{Combination, Report, Score};
use crate::text::one_line;

/// The heading and the text of each cell.
type Row = Vec<(String, String)>;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> Result {
        self.table(f, costs)?;
        f.write_str("\nSteps, tokens and seconds are means for one task. Malformed replies and repeats are totals.\n")?;
        for row in self.combinations.iter().filter(|row| row.too_long > 0) {
            let (name, count) = (row.name(), row.too_long);
            writeln!(
                f,
                "{name}: {count} wrong only for being longer than {LONGEST} characters."
            )?;
        }
        if !self.without.is_empty() {
            let guards: Vec<_> = self.without.iter().map(ToString::to_string).collect();
            writeln!(f, "Without: {}.", guards.join(", "))?;
        }
        writeln!(f)?;
        self.table(f, kinds)?;
        for d in &self.differences {
            let verdict = if d.significant {
                "real"
            } else {
                "too small to tell"
            };
            write!(
                f,
                "\n{} against {}: tasks won {}, lost {}. The difference is {verdict} (p = {:.3}).",
                d.better, d.worse, d.wins, d.losses, d.p
            )?;
        }
        Ok(())
    }
}

impl Report {
    /// Writes a row for each combination: its name, and then its `cells`.
    fn table(&self, f: &mut Formatter, cells: fn(&Combination) -> Row) -> Result {
        let has_profiles = self.combinations.iter().any(|of| of.profile.is_some());
        let mut lines: Vec<Vec<String>> = Vec::new();
        for of in &self.combinations {
            let mut row = vec![cell("model", &of.model), cell("mode", &of.mode)];
            if has_profiles {
                row.push(cell("profile", of.profile.as_deref().unwrap_or_default()));
            }
            let (headings, texts) = row.into_iter().chain(cells(of)).unzip();
            if lines.is_empty() {
                lines.push(headings);
            }
            lines.push(texts);
        }
        let width = |column: usize| {
            lines
                .iter()
                .map(|line| line[column].width())
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<_> = (0..lines[0].len()).map(width).collect();
        lines.insert(1, widths.iter().map(|width| "-".repeat(*width)).collect());
        for line in lines {
            for (text, width) in line.iter().zip(&widths) {
                write!(f, "| {text}{} ", " ".repeat(width - text.width()))?;
            }
            writeln!(f, "|")?;
        }
        Ok(())
    }
}

fn costs(of: &Combination) -> Row {
    let mean = |sum: f64, places: usize| format!("{:.places$}", sum / of.score.total.max(1) as f64);
    let [low, high] = of.interval.map(|share| share * 100.0);
    let cost = &of.cost;
    let mut row = vec![
        cell("right", &of.score),
        cell("95% interval", format!("{low:.0}–{high:.0}%")),
        cell("steps", mean(cost.steps as f64, 1)),
        cell("malformed", cost.malformed),
        cell("repeats", cost.repeats),
        cell("prompt tokens", mean(cost.prompt_tokens as f64, 0)),
        cell("newly read", mean(cost.new_tokens as f64, 0)),
        cell("generated", mean(cost.generated_tokens as f64, 0)),
        cell("seconds", mean(cost.seconds, 1)),
    ];
    row.extend(of.damaged.map(|files| cell("damaged files", files)));
    row
}

fn kinds(of: &Combination) -> Row {
    of.kinds
        .iter()
        .map(|(kind, score)| cell(kind, score))
        .collect()
}

fn cell(heading: &str, value: impl Display) -> (String, String) {
    // A bar or a line break would end the cell.
    let escape = |text: &str| one_line(text).replace('|', "\\|");
    (escape(heading), escape(&value.to_string()))
}

impl Display for Score {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}/{}", self.right, self.total)
    }
}
