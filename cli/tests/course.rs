//! `lesson` and `grade`.

mod running;

use running::toyground;

const HOMEWORK: &str = "../core/tests/course/homework.md";

fn link(line: &str) -> String {
    toyground("link -x toy", format!("def main() {{ var a = [1, 2, 3]; var b = [10, 20, 30]; {line} }}"))
        .1
        .trim()
        .into()
}

#[test]
fn a_table_is_marked_row_by_row_in_its_order() {
    let right = link("print(2 * (b + a));");
    let rows = [("Zoë", &*right), ("=Bo", &link("print([22, 44, 66]);")), ("Cy", &right[..70]), ("Di", &right)];
    let table: String = rows.iter().map(|(name, link)| format!("{link};{name}\r\n;\r\n")).collect();
    let utf16: Vec<u8> = format!("\u{feff}Link;NAME\r\n{table}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (code, marks, summary) = toyground("grade ast -", utf16);
    assert_eq!((code, &*summary), (0, "2 of 4 solved\n"));
    let starts =
        ["name,solved,goals met,feedback,", "Zoë,yes,3,,", "'=Bo,no,0,", "Cy,no,0,This link is damaged", "Di,yes"];
    assert_eq!(marks.lines().count(), starts.len());
    assert!(marks.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{marks}");
}

#[test]
fn nothing_is_marked_by_a_lesson_that_is_unknown_or_wrong() {
    let (code, marks, complaint) = toyground("grade asd -", "name,link\n");
    assert!(code == 1 && marks.is_empty() && complaint.contains("ast, values"), "{complaint}");
    let table = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("answers.csv");
    std::fs::write(&table, "name,link\n").unwrap();
    let wrong = std::fs::read_to_string(HOMEWORK).unwrap().replace("print(a + a)", "print(a * 2)");
    let (code, marks, complaint) = toyground(&format!("grade - {}", table.display()), wrong);
    assert!(
        code == 1 && marks.is_empty() && complaint.starts_with("<stdin>:18:1: error: the solution misses"),
        "{complaint}"
    );
}

#[test]
fn a_lesson_is_checked_and_copied_for_students() {
    assert_eq!(toyground(&format!("lesson {HOMEWORK}"), "").1, format!("{HOMEWORK}: no mistakes\n"));
    let (code, copy, _) = toyground(&format!("lesson {HOMEWORK} --for-students"), "");
    assert!(code == 0 && copy.contains("## Exercise") && !copy.contains("a + a"));
    assert_eq!(toyground("lesson -", &copy).0, 0);
    assert!(toyground("lesson - --link https://example.org/", &copy).1.starts_with("https://example.org/#v1/"));
    let (code, _, complaint) = toyground("lesson -", copy.replace("show twice", "show thrice"));
    assert!(code == 1 && complaint.starts_with("<stdin>:8:1: error: there is no program `thrice`"), "{complaint}");
}
