//! Fields whose type is a class. Each member is a field of its own, named `field.member`, so it is inherited, edited
//! and referred to as any other is.

use super::value::{Field, Fields};

/// The full name of a member.
pub fn member_name(field: &str, member: &str) -> String {
    format!("{field}.{member}")
}

/// What follows `field.` in a member's full name.
pub fn name_within<'a>(field: &str, full_name: &'a str) -> Option<&'a str> {
    full_name.strip_prefix(field)?.strip_prefix('.')
}

/// The outermost class field that the field of this name is a member of.
pub fn class_holding<'a>(fields: &Fields, name: &'a str) -> Option<&'a str> {
    let mut outer_names = name.match_indices('.').map(|(dot, _)| &name[..dot]);
    outer_names.find(|&outer| matches!(fields.get(outer), Some(Field::Class(_))))
}

/// The fields that are no member of another.
pub fn outermost(fields: &Fields) -> impl Iterator<Item = (&String, &Field)> {
    fields.iter().filter(|(name, _)| class_holding(fields, name).is_none())
}

/// The members of a field at any depth, by their names within it. Only a class has any.
pub fn members(fields: &Fields, name: &str) -> Fields {
    let mut found = Fields::new();
    if matches!(fields.get(name), Some(Field::Class(_))) {
        for (full_name, value) in fields {
            if let Some(member) = name_within(name, full_name) {
                found.insert(member.into(), value.clone());
            }
        }
    }
    found
}

/// Puts a field, with its members, in place of the one that has its name.
pub fn put(fields: &mut Fields, name: &str, value: Field, members: Fields) {
    remove(fields, name);
    fields.insert(name.into(), value);
    fields.extend(members.into_iter().map(|(member, value)| (member_name(name, &member), value)));
}

/// Removes a field, with its members.
pub fn remove(fields: &mut Fields, name: &str) -> Option<Field> {
    let removed = fields.remove(name);
    if matches!(removed, Some(Field::Class(_))) {
        fields.retain(|full_name, _| name_within(name, full_name).is_none());
    }
    removed
}

/// Renames a field, with its members.
pub fn rename(fields: &mut Fields, old: &str, new: &str) {
    let members = members(fields, old);
    if let Some(value) = remove(fields, old) {
        put(fields, new, value, members);
    }
}

/// The names of the fields, at any depth, that are of this class.
pub fn of_class<'a>(fields: &'a Fields, class: &'a str) -> impl Iterator<Item = &'a String> {
    fields
        .iter()
        .filter(move |(_, value)| matches!(value, Field::Class(of) if of == class))
        .map(|(name, _)| name)
}
