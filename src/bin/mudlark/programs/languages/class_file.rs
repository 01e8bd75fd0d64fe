//! Pointing a compiled Java class at the grader's generator and clocks, by changing its constant pool.
//!
//! The format is that of the Java Virtual Machine Specification, section 4.4.

const OURS: &str = "mudlark/Steer";
const CLASSES: [(&str, &str); 5] = [
    ("java/util/Random", OURS),
    ("java/util/SplittableRandom", OURS),
    ("java/util/concurrent/ThreadLocalRandom", OURS),
    ("java/security/SecureRandom", OURS),
    ("java/util/concurrent/TimeUnit", "mudlark/Steer$Unit"),
];
const METHODS: [(&str, &str); 5] = [
    ("java/lang/Math", "random"),
    ("java/lang/Thread", "sleep"),
    ("java/lang/System", "currentTimeMillis"),
    ("java/lang/System", "nanoTime"),
    ("java/util/Collections", "shuffle"),
];
const TEXT: u8 = 1;
const CLASS: u8 = 7;
const METHOD: u8 = 10;
/// The magic number and the version.
const HEADER: usize = 8;

pub struct ClassFile<'a> {
    header: &'a [u8],
    /// Each constant's tag and bytes, by its number. Number 0, and the one after a long or a double, have the tag 0.
    pool: Vec<(u8, Vec<u8>)>,
    rest: &'a [u8],
}

fn number(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_be_bytes(bytes.get(at..at + 2)?.try_into().ok()?).into())
}

impl<'a> ClassFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (count, mut rest) = (number(bytes, HEADER)?, &bytes[HEADER + 2..]);
        let mut pool = vec![(0, Vec::new())];
        while pool.len() < count {
            let tag = *rest.first()?;
            let (start, end) = match tag {
                TEXT => (3, 3 + number(rest, 1)?),
                7 | 8 | 16 | 19 | 20 => (1, 3),
                15 => (1, 4),
                5 | 6 => (1, 9),
                _ => (1, 5),
            };
            pool.push((tag, rest.get(start..end)?.to_vec()));
            if matches!(tag, 5 | 6) {
                pool.push((0, Vec::new()));
            }
            rest = &rest[end..];
        }
        Some(Self {
            header: &bytes[..HEADER],
            pool,
            rest,
        })
    }

    /// The constant that the two bytes at this place in another refer to.
    fn referent(&self, constant: &[u8], at: usize) -> Option<&[u8]> {
        Some(&self.pool.get(number(constant, at)?)?.1)
    }

    pub fn has_main(&self) -> bool {
        let has = |text: &str| {
            self.pool
                .iter()
                .any(|(tag, bytes)| *tag == TEXT && bytes == text.as_bytes())
        };
        has("main") && has("([Ljava/lang/String;)V")
    }

    pub fn steered(mut self) -> Option<Vec<u8>> {
        let ours = u16::try_from(self.pool.len())
            .ok()
            .filter(|&next| next < u16::MAX - 2)?;
        for at in 0..self.pool.len() {
            let (tag, bytes) = &self.pool[at];
            if *tag == METHOD {
                let (class, name) = (
                    self.referent(self.referent(bytes, 0)?, 0)?,
                    self.referent(self.referent(bytes, 2)?, 0)?,
                );
                if METHODS
                    .iter()
                    .any(|method| (method.0.as_bytes(), method.1.as_bytes()) == (class, name))
                {
                    self.pool[at].1[..2].copy_from_slice(&(ours + 1).to_be_bytes());
                }
            } else if *tag == TEXT
                && let Ok(text) = std::str::from_utf8(bytes)
            {
                let rename = |text: String, (old, new): &(&str, &str)| {
                    if text == *old {
                        (*new).to_owned()
                    } else {
                        text.replace(&format!("L{old};"), &format!("L{new};"))
                    }
                };
                self.pool[at].1 = CLASSES.iter().fold(text.to_owned(), rename).into_bytes();
            }
        }
        self.pool
            .extend([(TEXT, OURS.into()), (CLASS, ours.to_be_bytes().into())]);
        let mut bytes = [self.header, &(ours + 2).to_be_bytes()].concat();
        for (tag, constant) in self.pool.iter().filter(|constant| constant.0 != 0) {
            bytes.push(*tag);
            bytes.extend(
                (*tag == TEXT)
                    .then(|| (constant.len() as u16).to_be_bytes())
                    .into_iter()
                    .flatten(),
            );
            bytes.extend(constant);
        }
        bytes.extend(self.rest);
        Some(bytes)
    }
}
