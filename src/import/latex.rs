//! Converts the common LaTeX of statements to Markdown. Formulas and unknown commands stay as they
//! are.

const MAX_DEPTH: usize = 20;

/// The problem's name, and the text.
pub fn to_markdown(source: &str) -> (Option<String>, String) {
    let plain_name = source.lines().find_map(|line| line.strip_prefix("%% plainproblemname:"));
    let mut converter = Converter::default();
    let text = converter.text(source, 0);
    let mut lines: Vec<&str> = text.trim().lines().map(str::trim_end).collect();
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    (plain_name.map(|name| name.trim().to_owned()).or(converter.name), lines.join("\n") + "\n")
}

#[derive(Default)]
struct Converter {
    name: Option<String>,
    /// The mark of each list that is open.
    lists: Vec<&'static str>,
    /// The cell breaks in the open table's first row, while that row lasts.
    header_breaks: Option<usize>,
    in_table: bool,
}

impl Converter {
    fn text(&mut self, mut rest: &str, depth: usize) -> String {
        if depth > MAX_DEPTH {
            return rest.to_owned();
        }
        let mut text = String::new();
        while let Some(letter) = rest.chars().next() {
            let before = rest;
            rest = &rest[letter.len_utf8()..];
            match letter {
                '%' => rest = rest.split_once('\n').unwrap_or_default().1.trim_start_matches(' '),
                '$' => {
                    let fence = if before.starts_with("$$") { "$$" } else { "$" };
                    rest = &before[fence.len()..];
                    text += &format!("{fence}{}{fence}", until(&mut rest, fence));
                }
                '\\' => text += &self.command(&mut rest, depth),
                '{' => {
                    rest = before;
                    text += &self.text(argument(&mut rest), depth + 1);
                }
                '`' | '\'' if rest.starts_with(letter) => {
                    rest = &rest[1..];
                    text.push('"');
                }
                '`' => text.push('\''),
                '&' if self.in_table => {
                    self.header_breaks = self.header_breaks.map(|breaks| breaks + 1);
                    text.push('|');
                }
                '\n' if self.in_table => {}
                '~' => text.push(' '),
                // Markdown would take an indented line for code.
                ' ' | '\t' if text.ends_with(['\n', ' ']) => {}
                _ => text.push(letter),
            }
        }
        text
    }

    fn command(&mut self, rest: &mut &str, depth: usize) -> String {
        let length = rest.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(rest.len());
        let length = length.max(rest.chars().next().map_or(0, char::len_utf8));
        let name = &rest[..length];
        *rest = &rest[length..];
        let mut inner = |rest: &mut &str| self.text(argument(rest), depth + 1).trim().to_owned();
        match name {
            "problemname" => {
                self.name = Some(inner(rest));
                String::new()
            }
            "section" | "subsection" => {
                *rest = rest.trim_start_matches('*');
                format!("\n\n{} {}\n\n", if name == "section" { "##" } else { "###" }, inner(rest))
            }
            "emph" | "textit" => format!("*{}*", inner(rest)),
            "textbf" => format!("**{}**", inner(rest)),
            "texttt" => format!("`{}`", inner(rest).replace('\\', "")),
            "caption" => format!("\n\n*{}*\n\n", inner(rest)),
            "footnote" => format!(" ({})", inner(rest)),
            "href" => format!("[{1}]({0})", argument(rest), inner(rest)),
            "url" => format!("<{}>", argument(rest)),
            "includegraphics" => format!("![]({})", argument(rest)),
            "constant" => format!("{{{{{}}}}}", argument(rest)),
            "verb" => {
                let (fence, code) = rest.split_at(rest.chars().next().map_or(0, char::len_utf8));
                *rest = code;
                format!("`{}`", until(rest, fence))
            }
            "illustration" | "label" | "vspace" | "hspace" => {
                for _ in 0..if name == "illustration" { 3 } else { 1 } {
                    argument(rest);
                }
                String::new()
            }
            "begin" => self.begin(argument(rest), rest),
            "end" => {
                match argument(rest) {
                    "itemize" | "enumerate" | "description" => drop(self.lists.pop()),
                    "tabular" => self.in_table = false,
                    _ => {}
                }
                "\n\n".to_owned()
            }
            "item" => {
                let indent = "   ".repeat(self.lists.len().saturating_sub(1).min(MAX_DEPTH));
                format!("\n{indent}{} ", self.lists.last().unwrap_or(&"-"))
            }
            "\\" if self.in_table => match self.header_breaks.take() {
                Some(breaks) => format!("\n{}---\n", "--- | ".repeat(breaks)),
                None => "\n".to_owned(),
            },
            "\\" | "par" => "\n\n".to_owned(),
            "[" => format!("$${}$$", until(rest, "\\]")),
            "(" => format!("${}$", until(rest, "\\)")),
            "ldots" | "dots" => "…".to_owned(),
            "noindent" | "centering" | "hline" | "medskip" | "bigskip" | "newpage" | "tt"
            | "em" | "bf" | "it" | "small" | "-" => String::new(),
            "," | " " | "\n" => " ".to_owned(),
            "%" | "&" | "{" | "}" => name.to_owned(),
            _ if rest.starts_with('{') => format!("\\{name}{{{}}}", argument(rest)),
            _ => format!("\\{name}"),
        }
    }

    fn begin(&mut self, environment: &str, rest: &mut &str) -> String {
        let end = format!("\\end{{{environment}}}");
        match environment.trim_end_matches('*') {
            "verbatim" | "lstlisting" => {
                return format!("\n\n```\n{}\n```\n\n", until(rest, &end).trim_matches('\n'));
            }
            "align" | "equation" => {
                return format!("\n\n$$\\begin{{{environment}}}{}{end}$$\n\n", until(rest, &end));
            }
            "Input" | "Output" | "Interaction" => return format!("\n\n## {environment}\n\n"),
            "itemize" | "description" => self.lists.push("-"),
            "enumerate" => self.lists.push("1."),
            "tabular" => {
                argument(rest);
                (self.in_table, self.header_breaks) = (true, Some(0));
            }
            _ => skip_option(rest),
        }
        "\n\n".to_owned()
    }
}

/// Takes all up to `end`, and `end` too.
fn until<'a>(rest: &mut &'a str, end: &str) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_once(end).unwrap_or((rest, ""));
    taken
}

fn skip_option(rest: &mut &str) {
    if rest.starts_with('[') {
        until(rest, "]");
    }
}

/// Takes what stands in the next pair of braces, after any `[option]`.
fn argument<'a>(rest: &mut &'a str) -> &'a str {
    skip_option(rest);
    let Some(inside) = rest.trim_start_matches(' ').strip_prefix('{') else { return "" };
    let (mut open, mut is_escaped) = (1, false);
    let end = inside.find(|letter| {
        open += i32::from(letter == '{' && !is_escaped) - i32::from(letter == '}' && !is_escaped);
        is_escaped = letter == '\\' && !is_escaped;
        open == 0
    });
    *rest = end.map_or("", |end| &inside[end + 1..]);
    &inside[..end.unwrap_or(inside.len())]
}
