//! Reads the little that gavel needs from a Java class file, as the JVM specification lays it out.

use std::collections::BTreeSet;

const STATIC: usize = 0x8;

pub struct ClassFile {
    /// With `/` between the parts of its package.
    pub name: String,
    /// The name of its source file, without a folder. It is empty if the compiler left it out.
    pub source: String,
    pub has_main: bool,
    /// The names of the classes that it may refer to.
    pub mentioned: BTreeSet<String>,
}

enum Constant {
    Text(String),
    /// With the index of its name.
    Class(usize),
    Other,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn number(&mut self, width: usize) -> Option<usize> {
        Some(self.bytes(width)?.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)))
    }

    /// Reads some bytes that come after their length.
    fn counted(&mut self, width: usize) -> Option<&'a [u8]> {
        let length = self.number(width)?;
        self.bytes(length)
    }

    fn constants(&mut self) -> Option<Vec<Constant>> {
        let (count, mut pool) = (self.number(2)?, vec![Constant::Other]);
        while pool.len() < count {
            let tag = self.number(1)?;
            pool.push(match tag {
                1 => Constant::Text(String::from_utf8_lossy(self.counted(2)?).into_owned()),
                7 => Constant::Class(self.number(2)?),
                8 | 16 | 19 | 20 => self.bytes(2).map(|_| Constant::Other)?,
                15 => self.bytes(3).map(|_| Constant::Other)?,
                5 | 6 => self.bytes(8).map(|_| Constant::Other)?,
                _ => self.bytes(4).map(|_| Constant::Other)?,
            });
            // A long or a double takes two places.
            pool.extend(matches!(tag, 5 | 6).then_some(Constant::Other));
        }
        Some(pool)
    }

    /// The index of each attribute's name, and its contents.
    fn attributes(&mut self) -> Option<Vec<(usize, &'a [u8])>> {
        (0..self.number(2)?).map(|_| Some((self.number(2)?, self.counted(4)?))).collect()
    }

    /// The flags of each field or method, and the indices of its name and its descriptor.
    fn members(&mut self) -> Option<Vec<[usize; 3]>> {
        let mut members = Vec::new();
        for _ in 0..self.number(2)? {
            members.push([self.number(2)?, self.number(2)?, self.number(2)?]);
            self.attributes()?;
        }
        Some(members)
    }
}

impl ClassFile {
    pub fn read(bytes: &[u8]) -> Option<ClassFile> {
        let mut reader = Reader(bytes.strip_prefix(b"\xca\xfe\xba\xbe")?);
        let (_minor, version) = (reader.number(2)?, reader.number(2)?);
        let pool = reader.constants()?;
        let text = |index: usize| match pool.get(index) {
            Some(Constant::Text(text)) => text.as_str(),
            _ => "",
        };
        let (_flags, own, _parent) = (reader.number(2)?, reader.number(2)?, reader.number(2)?);
        let Constant::Class(name) = pool.get(own)? else { return None };
        let interfaces = reader.number(2)?;
        reader.bytes(2 * interfaces)?;
        let (_fields, methods) = (reader.members()?, reader.members()?);
        // From Java 25, `main` need not be static or take arguments.
        let is_main = |&[flags, name, descriptor]: &[usize; 3]| match (text(name), text(descriptor))
        {
            ("main", "([Ljava/lang/String;)V") => flags & STATIC != 0 || version >= 69,
            ("main", "()V") => version >= 69,
            _ => false,
        };
        let source = reader.attributes()?.into_iter().find(|(name, _)| text(*name) == "SourceFile");
        let source = source.and_then(|(_, contents)| Reader(contents).number(2));
        // A type in a descriptor is written `Lname;`, and has no constant of its own.
        let pieces = (0..pool.len()).flat_map(|index| text(index).split([';', '(', ')', '<', '[']));
        let names = pieces.flat_map(|it| [it, it.split_once('L').map_or(it, |(_, name)| name)]);
        Some(ClassFile {
            name: text(*name).to_owned(),
            source: text(source.unwrap_or(0)).to_owned(),
            has_main: methods.iter().any(is_main),
            mentioned: names.map(str::to_owned).collect(),
        })
    }
}
