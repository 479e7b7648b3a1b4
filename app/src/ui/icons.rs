//! Icons drawn as shapes, which weigh nothing and stay sharp at any zoom.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Run,
    Stop,
    Play,
    Pause,
    Step,
    Reset,
    Undo,
    Redo,
    Previous,
    Next,
    Gallery,
    Menu,
    Theme,
    Close,
    Plus,
    Minus,
    Check,
    Pin,
    Slider,
    Down,
    Share,
    Plot,
    Bug,
    Cells,
    Bars,
    Chip,
}

impl Icon {
    pub fn paint(self, painter: &Painter, rect: Rect, color: Color32) {
        // Coordinates run from -6 to 6.
        let unit = rect.size().min_elem() / 12.0;
        let at = |&(x, y): &(f32, f32)| -> Pos2 { rect.center() + vec2(x, y) * unit };
        let stroke = Stroke::new(1.5, color);
        let line = |points: &[(f32, f32)]| {
            painter.line(points.iter().map(at).collect(), stroke);
        };
        let fill = |points: &[(f32, f32)]| {
            painter.add(Shape::convex_polygon(
                points.iter().map(at).collect(),
                color,
                Stroke::NONE,
            ));
        };
        let block = |from, to| {
            painter.rect_filled(Rect::from_min_max(at(&from), at(&to)), 1.0, color);
        };
        let arc = |from: f32, to: f32| -> Vec<(f32, f32)> {
            let turns = (0..=24).map(|step| from + (to - from) * step as f32 / 24.0);
            turns.map(|turn| (Vec2::angled(turn * TAU) * 5.0).into()).collect()
        };
        match self {
            Self::Run => fill(&[(-4.0, -5.5), (5.5, 0.0), (-4.0, 5.5)]),
            Self::Stop => block((-4.5, -4.5), (4.5, 4.5)),
            Self::Play => {
                fill(&[(-6.0, -4.5), (0.0, 0.0), (-6.0, 4.5)]);
                fill(&[(0.0, -4.5), (6.0, 0.0), (0.0, 4.5)]);
            }
            Self::Pause => {
                block((-4.5, -5.0), (-1.5, 5.0));
                block((1.5, -5.0), (4.5, 5.0));
            }
            Self::Step => {
                fill(&[(-5.0, -5.0), (2.5, 0.0), (-5.0, 5.0)]);
                block((3.0, -5.0), (5.0, 5.0));
            }
            Self::Reset => {
                line(&arc(-0.38, 0.45));
                fill(&[(-6.0, -6.0), (-1.0, -1.5), (-6.0, -1.0)]);
            }
            Self::Undo | Self::Redo => {
                let side = if self == Self::Undo { 1.0 } else { -1.0 };
                let bend =
                    arc(-0.25, 0.25).into_iter().map(|(x, y)| (2.0 + 0.7 * x, 1.5 + 0.7 * y));
                let shaft = [(-5.0, -2.0)].into_iter().chain(bend).chain([(-1.5, 5.0)]);
                line(&Vec::from_iter(shaft.map(|(x, y)| (side * x, y))));
                line(&[(-2.0 * side, -5.5), (-5.5 * side, -2.0), (-2.0 * side, 1.5)]);
            }
            Self::Previous => line(&[(2.0, -4.5), (-2.5, 0.0), (2.0, 4.5)]),
            Self::Next => line(&[(-2.0, -4.5), (2.5, 0.0), (-2.0, 4.5)]),
            Self::Gallery => {
                for (x, y) in [(-5.5, -5.5), (1.0, -5.5), (-5.5, 1.0), (1.0, 1.0)] {
                    block((x, y), (x + 4.5, y + 4.5));
                }
            }
            Self::Menu => [-4.0, 0.0, 4.0].into_iter().for_each(|y| line(&[(-5.5, y), (5.5, y)])),
            Self::Theme => {
                painter.circle_stroke(rect.center(), 5.5 * unit, stroke);
                fill(&arc(-0.25, 0.25));
            }
            Self::Close => [-4.0, 4.0].into_iter().for_each(|y| line(&[(-4.0, y), (4.0, -y)])),
            Self::Plus => {
                line(&[(-5.0, 0.0), (5.0, 0.0)]);
                line(&[(0.0, -5.0), (0.0, 5.0)]);
            }
            Self::Minus => line(&[(-5.0, 0.0), (5.0, 0.0)]),
            Self::Check => line(&[(-5.0, 0.5), (-1.5, 4.0), (5.0, -4.0)]),
            Self::Pin => {
                fill(&[(-2.0, -6.0), (2.0, -6.0), (4.5, 1.5), (-4.5, 1.5)]);
                line(&[(0.0, 1.0), (0.0, 6.5)]);
            }
            Self::Slider => {
                line(&[(-6.0, 0.0), (6.0, 0.0)]);
                painter.circle_filled(at(&(1.5, 0.0)), 3.0 * unit, color);
            }
            Self::Down => line(&[(-4.0, -2.0), (0.0, 2.0), (4.0, -2.0)]),
            Self::Plot => {
                line(&[(-5.5, -5.5), (-5.5, 5.5), (6.0, 5.5)]);
                line(&[(-3.0, 2.0), (-0.5, -2.0), (2.0, 0.5), (5.5, -4.5)]);
            }
            Self::Bug => {
                painter.circle_filled(at(&(0.0, -3.8)), 2.0 * unit, color);
                painter.circle_filled(at(&(0.0, 1.8)), 3.6 * unit, color);
                [-3.5, 0.0, 3.5].into_iter().for_each(|y| line(&[(-5.8, 1.8 + y), (5.8, 1.8 - y)]));
            }
            Self::Cells => {
                for (x, y) in [0, 2, 4, 5, 6, 7].map(|cell| (cell % 3, cell / 3)) {
                    let (x, y) = (x as f32 * 4.0 - 5.5, y as f32 * 4.0 - 5.5);
                    block((x, y), (x + 3.0, y + 3.0));
                }
            }
            Self::Bars => {
                for (y, end) in [(-5.5, 2.0), (-1.25, 5.5), (3.0, -1.5)] {
                    block((-5.5, y), (end, y + 2.5));
                }
            }
            Self::Chip => {
                block((-3.8, -3.8), (3.8, 3.8));
                for pin in [-1.8, 1.8] {
                    line(&[(pin, -6.0), (pin, 6.0)]);
                    line(&[(-6.0, pin), (6.0, pin)]);
                }
            }
            Self::Share => {
                line(&[(-5.0, 2.0), (-5.0, 5.5), (5.0, 5.5), (5.0, 2.0)]);
                line(&[(0.0, -6.0), (0.0, 2.0)]);
                line(&[(-3.0, -3.0), (0.0, -6.0), (3.0, -3.0)]);
            }
        }
    }
}
