//! Object literals and inheritance.

use crate::generator::Generator;
use crate::scope::Scope;
use crate::tree::{Tree, sequence};
use crate::types::{FIELDS, FieldSet, Type, field_type, members, random_fields};

impl Generator {
    /// An object with at least the `required` fields, perhaps as a layer over another.
    pub fn object(&mut self, required: FieldSet, scope: &Scope, fuel: usize) -> Tree {
        if fuel < 2 || self.chance(35) {
            return self.layer(required, 0, scope, fuel);
        }
        let inherited = (required & self.rng.u16(..)) | random_fields(&mut self.rng, 4);
        let base = self.expression(&Type::Object(inherited), scope, fuel / 2);
        let overridden = inherited & self.rng.u16(..);
        let layer = self.layer(required & !inherited | overridden, inherited, scope, fuel / 2);
        sequence!["(", base, self.pick(&[" + ", " + ", " "]), layer, ")"]
    }

    pub fn field_read(&mut self, object: &str, field: usize) -> String {
        let name = FIELDS[field].0;
        if is_identifier(name) && self.chance(80) {
            format!("{object}.{name}")
        } else {
            format!("{object}['{name}']")
        }
    }

    fn layer(
        &mut self,
        required: FieldSet,
        inherited: FieldSet,
        outer: &Scope,
        fuel: usize,
    ) -> Tree {
        // Optional fields are kept simple when fuel is out, or objects would nest without end.
        let optional = random_fields(&mut self.rng, 4) & if fuel == 0 { 0b1111 } else { !0 };
        let own = required | optional;
        let parts = own.count_ones() as usize;
        let mut scope = outer.enter_object();
        let mut items = Vec::new();

        // An alias lets nested objects reach this one.
        let mut selves = vec!["self".to_owned()];
        if !outer.in_object {
            selves.push("$".to_owned());
        }
        if fuel > 0 && self.chance(20) {
            let alias = self.fresh("this");
            items.push(format!("local {alias} = self").into());
            selves.push(alias);
        }

        // The scope grows field by field, so that each sees only the earlier ones.
        for field in members(own | inherited) {
            let ty = field_type(field);
            let is_inherited = inherited >> field & 1 == 1;
            if is_inherited {
                scope.bind(self.field_read("super", field), ty.clone());
            } else if fuel > 0 && self.chance(25) {
                let (name, read) = (FIELDS[field].0, self.field_read("super", field));
                let guarded = format!("(if '{name}' in super then {read} else {})", ty.simplest());
                scope.bind(guarded, ty.clone());
            }
            if fuel > 0 && self.chance(15) {
                let (name, ty) = (self.fresh("l"), field_type(self.rng.usize(..=field)));
                let value = self.expression(&ty, &scope, fuel / 4);
                items.push(sequence![format!("local {name} = "), value]);
                scope.bind(name, ty);
            }
            if own >> field & 1 == 1 {
                let fuel = self.share(fuel, parts);
                items.push(self.field(field, is_inherited, &scope, fuel));
            }
            let object = self.pick(&selves);
            scope.bind(self.field_read(&object, field), ty);
        }

        if fuel > 0 {
            items.extend(self.extras(&scope, fuel / 4));
        }
        self.rng.shuffle(&mut items);
        sequence!["{ ", Tree::list(items, ", "), " }"]
    }

    fn field(&mut self, field: usize, is_inherited: bool, scope: &Scope, fuel: usize) -> Tree {
        let (name, ty) = (FIELDS[field].0, field_type(field));
        let key = match self.rng.u8(..20) {
            0 => format!("['{name}']"),
            1 => format!("[std.join('', ['{name}'])]"),
            2.. if is_identifier(name) => name.to_owned(),
            _ => format!("'{name}'"),
        };
        if let Type::Function(parameter, result) = &ty {
            let (argument, mut scope) = (self.fresh("p"), scope.clone());
            scope.bind(argument.clone(), (**parameter).clone());
            scope.repeated = true;
            let body = self.expression(result, &scope, fuel.min(4));
            return sequence![format!("{key}({argument}):: "), body];
        }
        let adds = ty.belongs_to("M") && self.chance(if is_inherited { 55 } else { 20 });
        let colons = self.pick(&[":", ":", ":", ":", ":", "::", ":::"]);
        let head = format!("{key}{}{colons} ", if adds { "+" } else { "" });
        sequence![head, self.expression(&ty, scope, fuel)]
    }

    /// Members that no field reads, and which may therefore read every field.
    fn extras(&mut self, scope: &Scope, fuel: usize) -> Vec<Tree> {
        let mut items = Vec::new();
        if self.chance(20) {
            let pool = if self.faulty && self.chance(30) { "doubt" } else { "truth" };
            let condition = self.draw(pool, scope, fuel);
            items.push(sequence!["assert ", condition, self.pick(&["", " : 'broken'"])]);
        }
        if self.chance(15) {
            let head =
                self.pick(&["unread:: ", "[null]: ", "[if false then 'n']: ", "local unread = "]);
            items.push(sequence![head, self.draw("unread", scope, 0)]);
        }
        if self.chance(10) {
            let name = self.pick(&FIELDS).0;
            items.push(format!("overrides: '{name}' in super").into());
        }
        if self.chance(25) {
            let key = self.draw("oddKey", scope, 0);
            items.push(sequence!["[", key, "]: ", self.expression(&Type::Any, scope, fuel)]);
        }
        items
    }
}

fn is_identifier(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphabetic())
}
