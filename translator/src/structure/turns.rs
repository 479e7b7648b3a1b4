//! Lets an invocation run several threads. Barriers, and the statements that decide whether they
//! are reached, are uniform and run once; each stretch between them runs once for each thread.

use super::Stmt;
use crate::ir::Function;

pub fn add_turns(f: &Function, body: &mut Vec<Stmt>) {
    for mut stmt in std::mem::take(body) {
        if stmt.holds_collective(f) || stmt.escapes() {
            stmt.bodies_mut().for_each(|inner| add_turns(f, inner));
            body.push(stmt);
        } else if let Some(Stmt::Turns(stretch)) = body.last_mut() {
            stretch.push(stmt);
        } else {
            body.push(Stmt::Turns(vec![stmt]));
        }
    }
}
