//! Fields and enums. Each value is written twice: for loaders, and in the form that LDtk's editor reads.

use serde_json::{Value, json};

use super::Exporter;
use super::entities::Cast;
use crate::field::{self, Field, FieldType, Fields};
use crate::foreign::Members;
use crate::formats::ldtk::import::type_of;
use crate::formats::native::colour_text;

pub struct FieldDef {
    pub name: String,
    pub def: Members,
    /// A value of its type.
    model: Field,
    /// One that an entity does not set is null, and not its kind's.
    is_optional: bool,
}

/// As JSON has it. A reference is null.
pub fn plain(field: &Field) -> Value {
    match field {
        Field::Bool(value) => json!(value),
        Field::Integer(value) => json!(value),
        Field::Float(value) => json!(value),
        Field::Text(value) | Field::Enum { value, .. } => json!(value),
        Field::Colour(channels) => colour_text(&channels[..3]).to_uppercase().into(),
        Field::Point([x, y]) => json!({"cx": x.round() as i64, "cy": y.round() as i64}),
        Field::Reference(_) => Value::Null,
        Field::List(_, items) => items.iter().map(plain).collect(),
    }
}

/// The editor's form of a value that loaders get as `value`.
fn for_editor(field: &Field, value: &Value) -> Value {
    let (id, parameter) = match field {
        _ if value.is_null() => return Value::Null,
        Field::Bool(_) => ("V_Bool", value.clone()),
        Field::Integer(_) => ("V_Int", value.clone()),
        Field::Float(_) => ("V_Float", value.clone()),
        &Field::Colour([red, green, blue, _]) => ("V_Int", u32::from_be_bytes([0, red, green, blue]).into()),
        Field::Point(_) => ("V_String", format!("{},{}", value["cx"], value["cy"]).into()),
        Field::Reference(_) => ("V_String", value["entityIid"].clone()),
        _ => ("V_String", plain(field)),
    };
    json!({"id": id, "params": [parameter]})
}

impl Exporter<'_> {
    fn enum_uid(&mut self, name: &str) -> u32 {
        self.uids.of(format!("enum {name}"), self.kept.enums.get(name))
    }

    pub(super) fn enums(&mut self) -> Vec<Members> {
        let enums = &self.project.enums;
        let def = |(name, options): (&String, &Vec<String>)| {
            let (uid, kept) = (self.enum_uid(name), self.kept.enums.get(name));
            let old =
                |id: &String| kept?.get("values")?.as_array()?.iter().find(|it| it["id"] == *id)?.as_object();
            let values: Vec<_> =
                options.iter().map(|id| self.object("option", old(id), json!({"id": id}))).collect();
            self.object("enum", kept, json!({"identifier": name, "uid": uid, "values": values, "externalRelPath": null, "externalFileChecksum": null}))
        };
        enums.iter().map(def).collect()
    }

    /// One for each field that the owner defines or that any of its instances has, in the order that they had.
    pub(super) fn field_defs(
        &mut self,
        owner: &str,
        defined: &Fields,
        used: impl Iterator<Item = Fields>,
        kept: &[Members],
    ) -> Vec<FieldDef> {
        let mut all = defined.clone();
        used.flatten().for_each(|(name, field)| _ = all.entry(name).or_insert(field));
        let position =
            |name: &str| kept.iter().position(|def| def.get("identifier").is_some_and(|it| it == name));
        let mut all: Vec<_> = all.into_iter().collect();
        all.sort_by_key(|(name, _)| position(name).unwrap_or(usize::MAX));
        let def = |(name, model): (String, Field)| {
            let fits = |def: &&Members| {
                def.get("__type").and_then(Value::as_str).map(type_of)
                    == Some((model.item_type(), model.is_list()))
            };
            self.field_def(
                owner,
                position(&name).map(|index| &kept[index]).filter(fits),
                defined.contains_key(&name),
                name,
                model,
            )
        };
        all.into_iter().map(def).collect()
    }

    fn field_def(
        &mut self,
        owner: &str,
        kept: Option<&Members>,
        is_defined: bool,
        name: String,
        model: Field,
    ) -> FieldDef {
        let old = |key: &str| kept.and_then(|it| it.get(key)).unwrap_or(&Value::Null);
        let old_item = old("__type").as_str().map(|it| it.trim_start_matches("Array<").trim_end_matches('>'));
        let named = |item: &str, kind: &str| (item.to_owned(), format!("F_{kind}"));
        let (item, kind) = match model.item_type() {
            FieldType::Bool => named("Bool", "Bool"),
            FieldType::Integer => named("Int", "Int"),
            FieldType::Float => named("Float", "Float"),
            FieldType::Colour => named("Color", "Color"),
            FieldType::Point => named("Point", "Point"),
            FieldType::Reference => named("EntityRef", "EntityRef"),
            FieldType::Enum(of) if self.project.enums.contains_key(&of) => {
                (format!("LocalEnum.{of}"), format!("F_Enum({})", self.enum_uid(&of)))
            }
            FieldType::Text if old("type").is_string() => {
                (old_item.unwrap_or("String").into(), old("type").as_str().unwrap_or_default().into())
            }
            FieldType::Text | FieldType::Enum(_) => named("String", "String"),
        };
        let had_no_default = kept.is_some()
            && old("defaultOverride").is_null()
            && model == model.item_type().blank(&self.project.enums);
        let has_default = is_defined
            && !had_no_default
            && !matches!(model, Field::List(..) | Field::Point(_) | Field::Reference(_));
        let can_be_null = !is_defined || matches!(model, Field::Reference(_)) || *old("canBeNull") == true;
        let mut own = json!({
            "identifier": name, "uid": self.uids.of(format!("field {name} of {owner}"), kept), "type": kind, "isArray": model.is_list(),
            "__type": if model.is_list() { format!("Array<{item}>") } else { item }, "canBeNull": can_be_null,
            "defaultOverride": has_default.then(|| for_editor(&model, &plain(&model))),
        });
        match model.item_type() {
            FieldType::Reference if kept.is_none() => {
                own["editorDisplayMode"] = "RefLinkBetweenCenters".into()
            }
            FieldType::Point if kept.is_none() => own["editorDisplayMode"] = "PointPath".into(),
            _ => {}
        }
        FieldDef {
            def: self.object("field", kept, own),
            is_optional: !is_defined || can_be_null && had_no_default,
            name,
            model,
        }
    }

    /// `all` are `own` over the defaults, and `scale` is how many of a point's cells one of the level's is.
    pub(super) fn field_instances(
        &mut self,
        defs: &[FieldDef],
        own: &Fields,
        all: &Fields,
        scale: f64,
        cast: &Cast,
    ) -> Vec<Value> {
        let mut all = all.clone();
        field::change_points(&mut all, |point| point.map(|it| it * scale));
        let instance = |FieldDef { name, def, model, is_optional }: &FieldDef| {
            let given = all.get(name).filter(|_| own.contains_key(name) || !is_optional);
            let field = given.and_then(|field| field.converted_like(model));
            if given.is_some() && field.is_none() {
                self.report
                    .note(format!("values of field \"{name}\" that are not of its one type are left out"));
            }
            let items = field.as_ref().map_or(&[][..], Field::items);
            let values: Vec<_> = items.iter().map(|item| self.value(item, def, cast)).collect();
            let for_editor: Vec<_> =
                items.iter().zip(&values).map(|(item, value)| for_editor(item, value)).collect();
            let value =
                if model.is_list() { values.into() } else { values.into_iter().next().unwrap_or_default() };
            json!({"__identifier": name, "__type": def["__type"], "__value": value, "__tile": null, "defUid": def["uid"], "realEditorValues": for_editor})
        };
        defs.iter().map(instance).collect()
    }

    fn value(&mut self, field: &Field, def: &Members, cast: &Cast) -> Value {
        match field {
            Field::Reference(to) => {
                return to
                    .and_then(|to| cast.places.get(&(to.level, to.entity)))
                    .cloned()
                    .unwrap_or_default();
            }
            Field::Text(text) if def["type"] == "F_Tile" => {
                let Ok([x, y, w, h]) = serde_json::from_str::<[i32; 4]>(&format!("[{text}]")) else {
                    return Value::Null;
                };
                return json!({"tilesetUid": def["tilesetUid"], "x": x, "y": y, "w": w, "h": h});
            }
            Field::Colour([.., alpha]) if *alpha != u8::MAX => {
                self.report.note("colours in fields lose their transparency")
            }
            Field::Point(point) if point.iter().any(|it| it.fract() != 0.0) => {
                self.report.note("points in fields are now whole cells")
            }
            _ => {}
        }
        plain(field)
    }
}
