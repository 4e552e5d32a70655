//! One XML element, taken apart so that its attributes and children can be changed and the rest of its text kept.

use std::borrow::Cow;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::error::{Context, Result, error};

const WHITESPACE: [char; 4] = [' ', '\t', '\r', '\n'];

#[derive(Clone, Debug)]
pub struct Attribute<'a> {
    /// The whitespace before it, its name, the equals sign and the opening quote.
    lead: Cow<'a, str>,
    pub name: Cow<'a, str>,
    /// The value as it is written, with its escapes.
    pub value: Cow<'a, str>,
}

impl Attribute<'_> {
    fn quote(&self) -> char {
        if self.lead.ends_with('\'') { '\'' } else { '"' }
    }
}

/// An element or a comment within an element.
#[derive(Clone, Debug)]
pub struct Child<'a> {
    /// The text between it and whatever comes before it.
    pub gap: Cow<'a, str>,
    /// The text that the file has for it, unless it is new.
    pub original: Option<&'a str>,
    pub text: Cow<'a, str>,
}

impl Child<'_> {
    pub fn new(gap: String, text: String) -> Self {
        Self { gap: gap.into(), original: None, text: text.into() }
    }

    pub fn tag(&self) -> &str {
        tag_of(&self.text)
    }
}

#[derive(Clone, Debug)]
pub struct Element<'a> {
    pub tag: &'a str,
    pub attributes: Vec<Attribute<'a>>,
    /// What follows the attributes: `>` or `/>`, with any whitespace before it.
    start_tag_end: &'a str,
    /// All that the file has between the tags.
    pub content: &'a str,
    pub children: Vec<Child<'a>>,
    /// The text after the last child.
    pub tail: Cow<'a, str>,
    /// It is empty if the start tag closes itself.
    end_tag: &'a str,
}

impl<'a> Element<'a> {
    /// Takes apart the text of one element.
    pub fn open(text: &'a str) -> Result<Self> {
        let mut element = Self::leaf(text)?;
        let content = element.content;
        let mut end_of_last = 0;
        for range in markup_ranges(content)? {
            let text = &content[range.clone()];
            let gap = &content[end_of_last..range.start];
            element.children.push(Child { gap: gap.into(), original: Some(text), text: text.into() });
            end_of_last = range.end;
        }
        element.tail = content[end_of_last..].into();
        Ok(element)
    }

    /// Like [`Self::open`], but all of the content is left in `tail`.
    pub fn leaf(text: &'a str) -> Result<Self> {
        let mut reader = Reader::from_str(text);
        let (start, closes_itself) = match reader.read_event().within(|| "not valid XML".into())? {
            Event::Start(start) => (start, false),
            Event::Empty(start) => (start, true),
            _ => return Err(error!("an XML element is missing")),
        };
        let tag = tag_of(text);
        let mut attributes = Vec::new();
        let mut end_of_last = "<".len() + tag.len();
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.within(|| "not valid XML".into())?;
            let name = range_within(text, attribute.key.0);
            let value = range_within(text, &attribute.value);
            let lead = &text[end_of_last..value.start];
            end_of_last = value.end + 1;
            attributes.push(Attribute {
                lead: lead.into(),
                name: text[name].into(),
                value: text[value].into(),
            });
        }
        let content_start = reader.buffer_position() as usize;
        let content_end =
            if closes_itself { content_start } else { text.rfind('<').unwrap_or(0).max(content_start) };
        let content = &text[content_start..content_end];
        Ok(Self {
            tag,
            attributes,
            start_tag_end: &text[end_of_last..content_start],
            content,
            children: Vec::new(),
            tail: content.into(),
            end_tag: &text[content_end..],
        })
    }

    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.attributes.iter().position(|attribute| attribute.name == name)
    }

    /// An attribute's value as it is written.
    pub fn escaped(&self, name: &str) -> Option<&str> {
        Some(&self.attributes[self.position_of(name)?].value)
    }

    pub fn attribute(&self, name: &str) -> Option<String> {
        let escaped = self.escaped(name)?;
        Some(quick_xml::escape::unescape(escaped).map_or_else(|_| escaped.into(), Cow::into_owned))
    }

    /// Gives an attribute a value that is escaped for double quotes. A new attribute goes at `position`.
    pub fn set_attribute(&mut self, name: &str, escaped: &str, position: usize) {
        let position = self.position_of(name).unwrap_or_else(|| {
            let quote = self.attributes.first().map_or('"', Attribute::quote);
            let lead = format!(" {name}={quote}").into();
            self.attributes
                .insert(position, Attribute { lead, name: name.to_owned().into(), value: "".into() });
            position
        });
        let attribute = &mut self.attributes[position];
        let is_single_quoted = attribute.quote() == '\'';
        attribute.value =
            if is_single_quoted { escaped.replace('\'', "&apos;") } else { escaped.into() }.into();
    }

    pub fn remove_attribute(&mut self, name: &str) {
        self.attributes.retain(|attribute| attribute.name != name);
    }

    /// The position of the first child with this tag.
    pub fn find(&self, tag: &str) -> Option<usize> {
        self.children.iter().position(|child| child.tag() == tag)
    }

    pub fn set_content(&mut self, content: String) {
        self.children.clear();
        self.tail = content.into();
    }

    /// The text of the whole element. One that has been emptied closes itself with `empty_tag_end`.
    pub fn finish(&self, empty_tag_end: &str) -> String {
        let mut text = String::with_capacity(self.content.len());
        text.push('<');
        text.push_str(self.tag);
        for attribute in &self.attributes {
            text.push_str(&attribute.lead);
            text.push_str(&attribute.value);
            text.push(attribute.quote());
        }
        let is_empty = self.children.is_empty() && self.tail.is_empty();
        let closed_itself = self.end_tag.is_empty();
        if is_empty && !self.content.is_empty() {
            return text + empty_tag_end;
        }
        let opens_up = closed_itself && !is_empty;
        text.push_str(if opens_up { ">" } else { self.start_tag_end });
        for child in &self.children {
            text.push_str(&child.gap);
            text.push_str(&child.text);
        }
        text.push_str(&self.tail);
        if opens_up { text + "</" + self.tag + ">" } else { text + self.end_tag }
    }
}

/// The tag of the element whose text this is. That of a comment begins with `!`.
pub fn tag_of(element: &str) -> &str {
    let rest = element.strip_prefix('<').unwrap_or(element);
    &rest[..rest
        .find(|letter| WHITESPACE.contains(&letter) || matches!(letter, '/' | '>'))
        .unwrap_or(rest.len())]
}

/// The spaces and tabs after the last line end of a gap, if it has one.
pub fn indentation_after(gap: &str) -> Option<&str> {
    let (_, line) = gap.rsplit_once('\n')?;
    Some(&line[..line.len() - line.trim_start_matches([' ', '\t']).len()])
}

fn range_within(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// The text of a file from the start of its outermost element.
pub fn after_prolog(file: &str) -> Result<&str> {
    let mut reader = Reader::from_str(file);
    loop {
        let start = reader.buffer_position() as usize;
        match reader.read_event().within(|| "not valid XML".into())? {
            Event::Start(_) | Event::Empty(_) => return Ok(&file[start..]),
            Event::Eof => return Err(error!("the file has no element")),
            _ => {}
        }
    }
}

/// Where the outermost elements of a file, or of an element's content, lie in it.
pub fn element_ranges(content: &str) -> Result<Vec<Range<usize>>> {
    let mut ranges = markup_ranges(content)?;
    ranges.retain(|range| !content[range.clone()].starts_with("<!--"));
    Ok(ranges)
}

/// Where the outermost elements and comments lie.
fn markup_ranges(content: &str) -> Result<Vec<Range<usize>>> {
    let invalid = || "not valid XML".to_owned();
    let mut reader = Reader::from_str(content);
    let mut ranges = Vec::new();
    loop {
        let start = reader.buffer_position() as usize;
        match reader.read_event().within(invalid)? {
            Event::Start(element) => {
                reader.read_to_end(element.name()).within(invalid)?;
            }
            Event::Empty(_) | Event::Comment(_) => {}
            Event::Eof => return Ok(ranges),
            _ => continue,
        }
        ranges.push(start..reader.buffer_position() as usize);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opening_and_finishing_changes_no_byte() {
        let elements = [
            "<a/>",
            "<a />",
            "<a></a >",
            "<a b=''  c = \"&lt;>'\"\r\n>x&amp;<!-- <b> --><b><b/></b>\n<![CDATA[<c>]]></a>",
            "<n:a xmlns:n=\"é\">&own;</n:a>",
        ];
        for text in elements {
            assert_eq!(Element::open(text).unwrap().finish("/>"), text);
            assert_eq!(Element::leaf(text).unwrap().finish("/>"), text);
        }
    }

    #[test]
    fn an_attribute_keeps_its_quotes() {
        let mut element = Element::open("<a b='1' c=\"2\"/>").unwrap();
        element.set_attribute("b", "it's", 0);
        element.set_attribute("new", "&amp;", 1);
        element.remove_attribute("c");
        assert_eq!(element.attribute("b").unwrap(), "it's");
        assert_eq!(element.finish("/>"), "<a b='it&apos;s' new='&amp;'/>");
    }

    #[test]
    fn an_element_opens_up_for_content_and_closes_again_without() {
        let mut element = Element::open("<a b=\"1\" />").unwrap();
        element.set_content("x".into());
        let filled = element.finish(" />");
        assert_eq!(filled, "<a b=\"1\">x</a>");
        let mut element = Element::open(&filled).unwrap();
        element.set_content(String::new());
        assert_eq!(element.finish(" />"), "<a b=\"1\" />");
    }
}
