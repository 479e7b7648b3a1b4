//! Giving bodies to the members of a struct template that are defined after it.

use super::Sema;
use super::functions::merge;
use super::headings::check_redeclaration;
use crate::error::{Result, fail};
use crate::ir::FunctionId;
use crate::tree::{Template, TemplateId};

impl Sema {
    pub fn define_outside(&mut self, primary: TemplateId, definition: Template) {
        let id = self.unit.templates.push(definition);
        self.instances.outside.entry(primary).or_default().push(id);
    }

    /// For a function that has no body yet. Each definition is read again for the struct's arguments.
    pub fn find_outside_definition(&mut self, id: FunctionId) -> Result<()> {
        let home = self.unit.functions[id].home;
        let instance =
            self.unit.record_of(home).and_then(|record| self.unit.records[record].instance.clone());
        let Some((primary, arguments)) =
            instance.filter(|_| self.unit.functions[id].instance.is_none())
        else {
            return Ok(());
        };
        // A specialisation's members are its own.
        if !self.unit.scopes[home]
            .parent
            .is_some_and(|it| self.instances.primary_scopes.contains(&it))
        {
            return Ok(());
        }
        let given: Vec<_> = arguments.iter().cloned().map(Some).collect();
        for template in self.instances.outside.get(&primary).cloned().unwrap_or_default() {
            let Some((scope, _)) = self.bind(template, &given)? else { continue };
            self.unit.scopes[scope].parent = Some(home);
            let start = self.unit.templates[template].start;
            let read = self.outside_functions(|this| {
                this.read_at(start, scope, |reader, this| reader.function_instance(this, false))
            });
            // One that cannot be read is for the host, or is found to be missing.
            let mut defined = match read {
                Err(error) if self.budget.exhausted => return Err(error),
                Err(_) => continue,
                Ok(defined) => defined,
            };
            let known = &mut self.unit.functions[id];
            if (&defined.name, &defined.signature, defined.is_const())
                == (&known.name, &known.signature, known.is_const())
            {
                if known.has_body() {
                    return fail(defined.span, format!("`{}` is defined twice", defined.name));
                }
                check_redeclaration(known, &defined)?;
                merge(known, &mut defined);
            }
        }
        Ok(())
    }
}
