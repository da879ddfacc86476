//! Tables of answers, and their marks.

use crate::ask_for_findings;
use crate::own_lessons::HOMEWORK;
use toyground_core::playground::*;

fn link(body: &str) -> String {
    let program = Program::new(format!("def main() {{ var a = [1, 2]; {body} }}"), Language::Toy, Vec::new());
    format!(
        "https://example.org/toyground/{}",
        Link::new(program, Bookmark::default(), Default::default()).to_fragment()
    )
}

fn mark(link: &str) -> Findings {
    match (Answer { name: String::new(), link: link.into() }).open() {
        Ok((answer, _)) => ask_for_findings(Request::Mark { lesson: HOMEWORK.into(), answer }),
        Err(why) => Findings::of_fault(why),
    }
}

#[test]
fn a_table_is_read_as_spreadsheets_and_forms_save_it() {
    let tables = [
        "name,link\nZoë Li,#a\n",
        "sep=;\r\nName;Link\r\n;\r\nZoë Li;#a\r\n;\r\n",
        "Names, links and marks\n\n LINK \t NAME \tGroup\n#a\t Zoë Li \t2",
        "\"Timestamp\",\"Username\",\"Your name\",\"Paste the link to your answer\"\n1,z,\"Zoë Li\",#a\n",
        "ID,Name,Your name,Link to your answer\n1,,Zoë Li,#a\n",
        "First name,Last name,URL\nZoë,Li,#a\nFirst name,Last name,URL\n",
        "ID|Name|Name of tutor|Link|Link to notes\r1|Zoë Li|Kim|#a|#b\r",
    ];
    for table in tables {
        assert_eq!(read_answers(table), Ok(vec![Answer { name: "Zoë Li".into(), link: "#a".into() }]), "{table}");
    }
}

#[test]
fn links_under_any_heading_are_found_and_a_row_with_no_name_is_told_by_its_line() {
    let answers = read_answers("Last name,First name,Response 1\nLi,Zoë,#v1/a\n,,#v1/b\n").unwrap();
    let rows: Vec<_> = answers.iter().map(|answer| (&*answer.name, &*answer.link)).collect();
    assert_eq!(rows, [("Li Zoë", "#v1/a"), ("No name, line 3", "#v1/b")]);
}

#[test]
fn a_table_that_would_be_misread_is_refused_with_the_cause() {
    let cases = [
        (" \n", "empty"),
        ("PK\u{3}\u{4}", "as CSV"),
        ("Ann,https://example.org/#link\n", "`name` and `link`"),
        ("name,First link,Second link\n", "`First link` or `Second link`"),
        ("name,link\n\"Ann,#a\nBo,#b\n", "quote on line 2"),
    ];
    for (table, words) in cases {
        assert!(read_answers(table).unwrap_err().contains(words), "{table}");
    }
}

#[test]
fn a_link_counts_however_it_was_pasted() {
    let right = link("print(a + a);");
    let (start, end) = right.split_at(60);
    let wrapped = format!("https://filter.example/?url={}&data=1", right.replace('#', "%23").replace('/', "%2F"));
    let by_hand = "#source=def main() { var a = [1, 2]; print(a + a); }".to_owned();
    for cell in [format!("<{right}>."), format!("Here: {right} thanks"), format!("{start}\r\n{end}"), wrapped, by_hand]
    {
        assert!(mark(&cell).is_solved(), "{cell}");
    }
}

#[test]
fn each_broken_answer_has_its_reason() {
    let right = link("print(a + a);");
    let cases = [
        (right[..right.len() - 9].to_owned(), "cut short"),
        (String::new(), "No link"),
        ("https://example.org/".into(), "lacks the part after"),
        ("https://example.org/#lesson/ast".into(), "Hand in gives"),
        (format!("{right} {right}"), "several links"),
        (link("print(b);"), "error on line 1"),
        (link("while (0 < 1) {}"), "does not come to an end"),
    ];
    let lesson = Lesson::new(HOMEWORK);
    for (cell, words) in cases {
        let findings = mark(&cell);
        assert!(
            !findings.is_solved() && marks_table(&lesson, &[("Ann", &findings)]).contains(words),
            "{cell}: {findings:?}"
        );
    }
}

#[test]
fn further_tests_catch_an_answer_that_is_fitted_to_the_goals() {
    // It has the shape of the inputs that a student can see written in.
    let findings = mark(&link("print(a + a + [0, 0]);"));
    assert_eq!([0, 1, 2].map(|goal| findings.meets(goal)), [true, true, false]);
}

#[test]
fn the_marks_stay_text_and_the_commonest_failure_comes_first() {
    let [right, silent, tripled] = ["print(a + a);", "", "print(a + a + a);"].map(|body| mark(&link(body)));
    let marks = [("=1+1", &right), ("x;@y\u{1b}", &silent), (" -Bo", &tripled), ("Cy", &tripled)];
    let table = marks_table(&Lesson::new(HOMEWORK), &marks);
    let starts = [
        "name,solved,goals met,feedback,1. No product runs,",
        "'=1+1,yes,3,,yes,yes,yes",
        "\"x;@y \",no,1,",
        "' -Bo,no,1,",
    ];
    assert!(table.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{table}");
    let failures = commonest_failures(&marks, Some(1));
    assert_eq!(failures[0], Failure { count: 2, text: "Number 1 of the output is 3, and should be 2." });
    assert_eq!((failures.len(), commonest_failures(&marks, None).len()), (2, 0));
}
