//! Changes a node and its custom properties. Properties are matched by name, so their order and the rest stay.

use serde_json::{Value, json};

use super::text::{Dialect, Item, List, NodeText, OpenNode};
use crate::error::Result;
use crate::formats::tiled::node::{Node, has_text, items, text_of};

/// Changes whatever differs between two descriptions of a node. `tag` is its element in XML.
pub fn patch_node(node: &mut OpenNode, tag: &str, mut before: Node, mut after: Node) -> Result<()> {
    let old_properties = take_list(&mut before, "properties");
    let new_properties = take_list(&mut after, "properties");
    if before != after {
        node.patch(tag, &before, &after)?;
    }
    patch_properties(node, &old_properties, &new_properties)
}

/// The text of a new node. `fill` gives it whatever the description leaves out.
pub fn new_node(
    dialect: &Dialect,
    tag: &str,
    mut description: Node,
    fill: impl FnOnce(&mut OpenNode) -> Result<()>,
) -> Result<Item<'static>> {
    let properties = take_list(&mut description, "properties");
    let text = dialect.write(tag, &description);
    let mut node = NodeText::root(&text, dialect)?.open()?;
    patch_properties(&mut node, &[], &properties)?;
    fill(&mut node)?;
    Ok(Item::new(node.finish().into_text()))
}

pub fn take_list(owner: &mut Node, key: &str) -> Vec<Node> {
    let Some(Value::Array(list)) = owner.shift_remove(key) else { return Vec::new() };
    list.into_iter()
        .filter_map(|item| if let Value::Object(node) = item { Some(node) } else { None })
        .collect()
}

/// Puts an owner's own properties before those that its description has from foreign data.
pub fn add_properties(owner: &mut Node, mut properties: Vec<Node>) {
    for other in take_list(owner, "properties") {
        if named(&properties, text_of(&other, "name")).is_none() {
            properties.push(other);
        }
    }
    if !properties.is_empty() {
        owner.insert("properties".into(), properties.into());
    }
}

fn named<'a>(properties: &'a [Node], name: &str) -> Option<&'a Node> {
    properties.iter().find(|property| has_text(property, "name", name))
}

fn patch_properties(owner: &mut OpenNode, before: &[Node], after: &[Node]) -> Result<()> {
    if before == after {
        return Ok(());
    }
    let dialect = owner.whole.dialect;
    let stored = owner.items(List::Properties)?;
    if owner.has_object("properties") || (stored.is_empty() && dialect.has_properties_by_name()) {
        return owner.patch("", &by_name(before), &by_name(after));
    }
    let mut written = Vec::new();
    for text in stored {
        let mut property = text.open()?;
        let name = property.text("name").unwrap_or_default();
        match (named(before, &name), named(after, &name)) {
            (old, new) if old == new => written.push((name, text.unchanged())),
            (old, Some(new)) => {
                let item = patch_property(&mut property, old, new)?;
                written.push((name, item));
            }
            (_, None) => {}
        }
    }
    for property in after {
        let name = text_of(property, "name");
        if named(before, name) != Some(property) && written.iter().all(|(other, _)| other != name) {
            // Tiled keeps them in the order of their names.
            let position = written.iter().take_while(|(other, _)| other.as_str() < name).count();
            written.insert(position, (name.into(), Item::new(dialect.write("property", property))));
        }
    }
    owner.set_items(List::Properties, written.into_iter().map(|(_, item)| item).collect())
}

fn patch_property<'a>(property: &mut OpenNode<'a>, before: Option<&Node>, after: &Node) -> Result<Item<'a>> {
    let dialect = property.whole.dialect;
    let stated_type = property.text("type").unwrap_or_else(|| "string".into());
    let keeps_type = has_text(after, "type", &stated_type)
        && property.text("propertytype").unwrap_or_default() == text_of(after, "propertytype");
    let has_parts = matches!(stated_type.as_str(), "class" | "list");
    if !keeps_type || (has_parts && before.is_none()) {
        return Ok(Item::new(dialect.write("property", after)));
    }
    let mut before = before.unwrap_or(after).clone();
    if !has_parts {
        before.shift_remove("value");
        property.clear_xml_value();
    }
    if stated_type == "class" && !dialect.is_json() {
        patch_properties(property, &members_of(&before), &members_of(after))?;
    } else {
        property.patch("property", &before, after)?;
    }
    Ok(property.finish())
}

fn members_of(class: &Node) -> Vec<Node> {
    items(class, "properties").iter().filter_map(Value::as_object).cloned().collect()
}

/// Properties as JSON has them before Tiled 1.2: their values in one object, and their types in another.
pub fn by_name(properties: &[Node]) -> Node {
    let mut members = Node::new();
    for property in properties {
        for (list, key) in [("properties", "value"), ("propertytypes", "type")] {
            let value = property.get(key).cloned().unwrap_or_default();
            members.entry(list).or_insert(json!({}))[text_of(property, "name")] = value;
        }
    }
    members
}
