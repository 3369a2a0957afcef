//! Turns a statement's Markdown into HTML, with its formulas as MathML, which browsers draw themselves.

use pulldown_cmark::{Event, Options, Parser};
use pulldown_latex::config::DisplayMode;
use pulldown_latex::{RenderConfig, Storage};

pub fn to_html(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_MATH
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_FOOTNOTES;
    let events = Parser::new_ext(markdown, options).map(|event| match event {
        Event::InlineMath(latex) => {
            formula(&latex, DisplayMode::Inline).unwrap_or(Event::Code(latex))
        }
        Event::DisplayMath(latex) => {
            formula(&latex, DisplayMode::Block).unwrap_or(Event::Code(latex))
        }
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// `None` if it is not understood. It is then shown as it was written.
fn formula(latex: &str, display_mode: DisplayMode) -> Option<Event<'static>> {
    let storage = Storage::new();
    let events: Vec<_> =
        pulldown_latex::Parser::new(latex, &storage).collect::<Result<_, _>>().ok()?;
    let (mut html, config) =
        (String::new(), RenderConfig { display_mode, ..RenderConfig::default() });
    let events = events.into_iter().map(Ok::<_, std::convert::Infallible>);
    pulldown_latex::push_mathml(&mut html, events, config).ok()?;
    Some(Event::InlineHtml(html.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_mathml_and_one_that_is_not_understood_stays_readable() {
        let html = to_html("If $x_1 \\le 10^5$, and $\\nosuch{<b>}$. It costs $5 or $6.");
        assert!(html.contains("<msub><mi>x</mi><mn>1</mn></msub><mo>≤</mo>"), "{html}");
        assert!(html.contains("<code>\\nosuch{&lt;b&gt;}</code>. It costs $5 or $6."), "{html}");
    }
}
