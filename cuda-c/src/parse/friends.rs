//! Friend declarations that name a struct. A function's is an ordinary declaration.

use super::Parser;
use crate::error::Result;
use crate::lex::{Class, Position};
use crate::sema::Entity;
use crate::tree::{Friend, RecordId};

impl Parser<'_> {
    /// Reads `friend struct S;` or `template <class T> friend struct S;`, if one comes next.
    pub fn friend_record(&mut self, id: RecordId) -> Result<bool> {
        if !matches!(self.text(), "friend" | "template") {
            return Ok(false);
        }
        let extent = self.tokens.extent(self.at());
        let mut places = self.tokens.outside_brackets(self.at(), extent.end);
        let word = places.find(|&at| self.tokens[at].is("friend"));
        let has_parameters =
            |word| self.tokens.between(word, extent.end).iter().any(|it| it.is("("));
        let Some(word) = word.filter(|&word| !has_parameters(word)) else { return Ok(false) };
        let name = self.tokens[self.friend_name(word, extent.end)].text.clone();
        let name = match self.sema.lookup(&name) {
            Some(Entity::Type(ty)) => {
                ty.record().and_then(|id| self.sema.unit.records[id].name.clone())
            }
            _ => Some(name),
        };
        self.sema.unit.records[id].friends.extend(name.map(Friend::Record));
        self.seek(extent.end.previous());
        self.expect(";").map(|_| true)
    }

    /// The last word before any template arguments.
    fn friend_name(&self, start: Position, end: Position) -> Position {
        let places =
            self.tokens.outside_brackets(start, end).take_while(|&at| !self.tokens[at].is("<"));
        places.filter(|&at| self.tokens[at].class == Class::Word).last().unwrap_or(start)
    }
}
