//! One level of cache: set-associative, and evicting the line that was used least recently.

use serde::{Deserialize, Serialize};

/// No element is wider, so none straddles two lines.
const SMALLEST_LINE: u32 = 8;
const MOST_BYTES: u32 = 1 << 26;
const MOST_LINES: u32 = 1 << 20;
/// A look-up walks its set.
const MOST_WAYS: u32 = 1024;

/// The geometry of a simulated cache. Only a possible one can be made or deserialized.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "[u32; 3]", into = "[u32; 3]")]
pub struct CacheShape {
    size: u32,
    line: u32,
    ways: u32,
}

impl CacheShape {
    /// `size` and `line` are in bytes. With 0 `ways`, the cache is fully associative.
    pub fn new(size: u32, line: u32, ways: u32) -> Result<CacheShape, String> {
        if line < SMALLEST_LINE || !line.is_power_of_two() {
            return Err(format!("a cache line must be a power of two, and at least {SMALLEST_LINE} bytes, not {line}"));
        }
        let set_bytes = u64::from(line) * u64::from(ways.max(1));
        if size == 0 || !u64::from(size).is_multiple_of(set_bytes) {
            return Err(format!(
                "the cache's size must be a positive multiple of line × ways = {set_bytes}, not {size}"
            ));
        }
        let shape = CacheShape { size, line, ways };
        let limits =
            [(size, MOST_BYTES, "bytes"), (size / line, MOST_LINES, "lines"), (shape.lines_a_set(), MOST_WAYS, "ways")];
        match limits.into_iter().find(|(count, most, _)| count > most) {
            Some((count, most, unit)) => Err(format!("a cache of {count} {unit} is past the limit of {most}")),
            None => Ok(shape),
        }
    }

    pub fn size(self) -> u32 {
        self.size
    }

    pub fn line(self) -> u32 {
        self.line
    }

    pub fn ways(self) -> u32 {
        self.ways
    }

    fn lines_a_set(self) -> u32 {
        if self.ways == 0 { self.size / self.line } else { self.ways }
    }
}

/// Tiny, so that matrices which fit on a screen overflow it.
impl Default for CacheShape {
    fn default() -> CacheShape {
        CacheShape { size: 1024, line: 32, ways: 4 }
    }
}

impl TryFrom<[u32; 3]> for CacheShape {
    type Error = String;

    fn try_from([size, line, ways]: [u32; 3]) -> Result<CacheShape, String> {
        CacheShape::new(size, line, ways)
    }
}

impl From<CacheShape> for [u32; 3] {
    fn from(shape: CacheShape) -> [u32; 3] {
        [shape.size, shape.line, shape.ways]
    }
}

pub(super) struct Cache {
    sets: u64,
    ways: usize,
    /// Set after set. Each lists its lines from the most recently used to the least.
    slots: Vec<u64>,
}

const EMPTY: u64 = u64::MAX;

impl Cache {
    pub fn new(shape: CacheShape) -> Cache {
        let lines = shape.size / shape.line;
        let ways = shape.lines_a_set();
        Cache { sets: (lines / ways).into(), ways: ways as usize, slots: vec![EMPTY; lines as usize] }
    }

    /// Uses the line of memory with this number, and returns whether it was there already.
    pub fn touch(&mut self, line: u64) -> bool {
        let set = if self.sets.is_power_of_two() { line & (self.sets - 1) } else { line % self.sets } as usize;
        // Each line moves down one place, until the place that this one had.
        let mut moving = line;
        self.slots[set * self.ways..][..self.ways].iter_mut().any(|slot| {
            std::mem::swap(slot, &mut moving);
            moving == line
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcomes(size: u32, ways: u32, lines: &[u64]) -> String {
        let mut cache = Cache::new(CacheShape::new(size, 8, ways).unwrap());
        lines.iter().map(|&line| if cache.touch(line) { 'h' } else { 'M' }).collect()
    }

    #[test]
    fn a_hit_renews_a_line() {
        // First in, first out would evict line 0 for line 2.
        assert_eq!(outcomes(16, 0, &[0, 1, 0, 2, 0, 1]), "MMhMhM");
    }

    #[test]
    fn lines_of_one_set_conflict_while_others_stay_empty() {
        assert_eq!(outcomes(32, 1, &[0, 4, 0, 4]), "MMMM");
        assert_eq!(outcomes(32, 2, &[0, 4, 0, 4]), "MMhh");
    }

    /// A line hits exactly if fewer than `ways` other lines of its set were used since its last use.
    #[test]
    fn agrees_with_reuse_distances() {
        let mut seed = 7_u64;
        let mut random = move || {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
            (seed >> 33) % 24
        };
        for (sets, ways) in [(1, 1), (1, 8), (8, 1), (4, 2), (3, 4)] {
            let lines: Vec<_> = (0..400).map(|_| random()).collect();
            let outcome = |(now, &line): (usize, &u64)| {
                let Some(last) = lines[..now].iter().rposition(|&earlier| earlier == line) else { return 'M' };
                let rivals =
                    (0..24).filter(|other| other % sets == line % sets && lines[last + 1..now].contains(other));
                if rivals.count() < ways as usize { 'h' } else { 'M' }
            };
            let expected: String = lines.iter().enumerate().map(outcome).collect();
            assert_eq!(outcomes(sets as u32 * ways * 8, ways, &lines), expected, "{sets} sets of {ways}");
        }
    }

    #[test]
    fn an_impossible_cache_is_refused() {
        for [size, line, ways] in [[0, 8, 1], [64, 0, 1], [96, 24, 1], [64, 32, 4], [64, 8, u32::MAX], [1 << 20, 8, 0]]
        {
            assert!(CacheShape::new(size, line, ways).is_err(), "{size} {line} {ways}");
        }
    }
}
