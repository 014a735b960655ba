//! A report for people. The tables are Markdown, so they can be pasted into notes.

use std::fmt::{Display, Formatter, Result};

use unicode_width::UnicodeWidthStr;

use super::judge::LONGEST;
use super::report::{Combination, Report};
use crate::text::one_line;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let has_profiles = self.combinations.iter().any(|of| of.profile.is_some());
        let who_heads = ["model", "mode"]
            .into_iter()
            .chain(has_profiles.then_some("profile"));
        let who = |of: &Combination| {
            let profile = has_profiles.then(|| of.profile.clone().unwrap_or_default());
            [of.model.clone(), of.mode.clone()]
                .into_iter()
                .chain(profile)
        };
        let heads = [
            "right",
            "95% interval",
            "steps",
            "malformed",
            "repeats",
            "prompt tokens",
            "newly read",
            "generated",
            "seconds",
        ];
        let coding = self.combinations.iter().any(|of| of.damaged.is_some());
        let heads = who_heads
            .clone()
            .chain(heads)
            .chain(coding.then_some("damaged files"));
        table(
            f,
            heads.map(String::from).collect(),
            self.combinations
                .iter()
                .map(|of| who(of).chain(costs(of)).collect())
                .collect(),
        )?;
        write!(
            f,
            "\nSteps, tokens and seconds are means for one task. Malformed replies and repeats are totals."
        )?;
        for of in self.combinations.iter().filter(|of| of.too_long > 0) {
            let (name, count) = (of.name(), of.too_long);
            write!(
                f,
                "\n{name}: {count} wrong only for being longer than {LONGEST} characters."
            )?;
        }
        if !self.without.is_empty() {
            write!(
                f,
                "\nWithout: {}.",
                self.without
                    .iter()
                    .map(ToString::to_string)
                    .collect::<Vec<_>>()
                    .join(", ")
            )?;
        }
        writeln!(f, "\n")?;

        let kinds = self
            .combinations
            .first()
            .into_iter()
            .flat_map(|first| first.kinds.keys().cloned());
        let by_kind = |of: &Combination| {
            let scores = of
                .kinds
                .values()
                .map(|score| format!("{}/{}", score.right, score.total));
            who(of).chain(scores).collect()
        };
        table(
            f,
            who_heads.map(String::from).chain(kinds).collect(),
            self.combinations.iter().map(by_kind).collect(),
        )?;

        for d in &self.differences {
            let verdict = if d.significant {
                "The difference is real"
            } else {
                "The difference is too small to tell"
            };
            write!(
                f,
                "\n{} against {}: tasks won {}, lost {}. {verdict} (p = {:.3}).",
                d.better, d.worse, d.wins, d.losses, d.p
            )?;
        }
        Ok(())
    }
}

fn costs(of: &Combination) -> Vec<String> {
    let mean = |sum: f64, places: usize| format!("{:.places$}", sum / of.score.total.max(1) as f64);
    let mut cells = vec![
        format!("{}/{}", of.score.right, of.score.total),
        format!(
            "{:.0}–{:.0}%",
            of.interval[0] * 100.0,
            of.interval[1] * 100.0
        ),
        mean(of.cost.steps as f64, 1),
        of.cost.malformed.to_string(),
        of.cost.repeats.to_string(),
        mean(of.cost.prompt_tokens as f64, 0),
        mean(of.cost.new_tokens as f64, 0),
        mean(of.cost.generated_tokens as f64, 0),
        mean(of.cost.seconds, 1),
    ];
    cells.extend(of.damaged.map(|files| files.to_string()));
    cells
}

fn table(f: &mut Formatter, heads: Vec<String>, mut rows: Vec<Vec<String>>) -> Result {
    rows.insert(0, heads);
    // A bar or a line break in a name would end its cell.
    for cell in rows.iter_mut().flatten() {
        *cell = one_line(cell).replace('|', "\\|");
    }
    let widths: Vec<_> = (0..rows[0].len())
        .map(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0))
        .collect();
    rows.insert(1, widths.iter().map(|width| "-".repeat(*width)).collect());
    for row in rows {
        let cells: Vec<_> = row
            .iter()
            .zip(&widths)
            .map(|(cell, room)| cell.clone() + &" ".repeat(room - cell.width()))
            .collect();
        writeln!(f, "| {} |", cells.join(" | "))?;
    }
    Ok(())
}
