//! Answers an editor's questions, by putting those of `ide` into the protocol's terms.

use lsp_server::{ErrorCode, Request, Response};
use lsp_types::request::{
    CodeActionRequest, Completion, DocumentSymbolRequest, Formatting, GotoDefinition, HoverRequest, Request as _,
    SemanticTokensFullRequest,
};
use lsp_types::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::diagnostics::Effort;
use super::positions::{Positions, file_uri};
use super::protocol::{About, At, Location, Named, Within};
use super::{File, Server};
use crate::ide::{self, CompletionKind, Definition, Document, Hue, Names};
use crate::source::FileId;

const HUES: [(Hue, SemanticTokenType); 11] = [
    (Hue::Comment, SemanticTokenType::COMMENT),
    (Hue::Text, SemanticTokenType::STRING),
    (Hue::Number, SemanticTokenType::NUMBER),
    (Hue::Structure, SemanticTokenType::KEYWORD),
    (Hue::Ludeme, SemanticTokenType::FUNCTION),
    (Hue::Operator, SemanticTokenType::OPERATOR),
    (Hue::Keyword, SemanticTokenType::ENUM_MEMBER),
    (Hue::Label, SemanticTokenType::PROPERTY),
    (Hue::Define, SemanticTokenType::MACRO),
    (Hue::Parameter, SemanticTokenType::PARAMETER),
    (Hue::Option, SemanticTokenType::TYPE_PARAMETER),
];

pub fn capabilities() -> Value {
    json!({
        "positionEncoding": PositionEncodingKind::UTF16,
        "textDocumentSync": {"openClose": true, "change": TextDocumentSyncKind::INCREMENTAL},
        "completionProvider": {"triggerCharacters": ["(", "\"", ":", "<"]},
        "hoverProvider": true,
        "definitionProvider": true,
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": {"codeActionKinds": [CodeActionKind::QUICKFIX]},
        "semanticTokensProvider": {
            "legend": {"tokenTypes": HUES.map(|(_, name)| name), "tokenModifiers": []},
            "full": true,
        },
    })
}

impl Server {
    pub(super) fn answer(&mut self, request: Request) -> Response {
        match request.method.as_str() {
            Completion::METHOD => self.reply(request, Self::complete),
            HoverRequest::METHOD => self.reply(request, Self::hover),
            GotoDefinition::METHOD => self.reply(request, Self::definition),
            DocumentSymbolRequest::METHOD => self.reply(request, Self::symbols),
            SemanticTokensFullRequest::METHOD => self.reply(request, Self::colours),
            Formatting::METHOD => self.reply(request, Self::format),
            CodeActionRequest::METHOD => self.reply(request, Self::fixes),
            other => Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("no method {other}")),
        }
    }

    fn reply<P: DeserializeOwned, R: Serialize>(
        &mut self,
        request: Request,
        handler: fn(&mut Self, P) -> R,
    ) -> Response {
        match serde_json::from_value(request.params) {
            Ok(params) => Response::new_ok(request.id, handler(self, params)),
            Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }

    fn open(&self, named: &Named) -> Option<(&File, &Document, Positions<'_>)> {
        let file = self.files.get(&named.uri)?;
        let document = file.document.get_or_init(|| Document::new("", file.text.clone(), self.library.clone()));
        Some((file, document, Positions::new(&file.text)))
    }

    fn complete(&mut self, at: At) -> Option<CompletionResponse> {
        let (file, document, positions) = self.open(&at.text_document)?;
        let compile =
            || self.loader.load("", &*file.sound.text).map(|game| Names::of(game.rules())).unwrap_or_default();
        let names = file.sound.names.get_or_init(compile);
        let (replaced, completions) = ide::complete(document, positions.offset(at.position), names);
        let range = positions.range(replaced);
        let item = |(rank, completion): (usize, ide::Completion)| {
            let is_snippet = self.takes_snippets && !completion.text[1].is_empty();
            let escaped = |part: String| part.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}");
            let text = if is_snippet { completion.text.map(escaped).join("$0") } else { completion.text.concat() };
            CompletionItem {
                kind: Some(match completion.kind {
                    CompletionKind::Name => CompletionItemKind::VALUE,
                    CompletionKind::Label => CompletionItemKind::PROPERTY,
                    CompletionKind::Keyword => CompletionItemKind::ENUM_MEMBER,
                    CompletionKind::Ludeme => CompletionItemKind::FUNCTION,
                    CompletionKind::Define => CompletionItemKind::MODULE,
                    CompletionKind::Option => CompletionItemKind::TYPE_PARAMETER,
                }),
                filter_text: Some(completion.label.clone()),
                label: completion.label,
                detail: Some(completion.detail),
                documentation: Some(completion.documentation)
                    .filter(|text| !text.is_empty())
                    .map(|text| Documentation::MarkupContent(markdown(text))),
                sort_text: Some(format!("{rank:05}")),
                insert_text_format: is_snippet.then_some(InsertTextFormat::SNIPPET),
                text_edit: Some(TextEdit::new(range, text).into()),
                ..Default::default()
            }
        };
        Some(CompletionResponse::Array(completions.into_iter().enumerate().map(item).collect()))
    }

    fn hover(&mut self, at: At) -> Option<Hover> {
        let (_, document, positions) = self.open(&at.text_document)?;
        let (bytes, text) = ide::hover(document, positions.offset(at.position))?;
        Some(Hover { contents: HoverContents::Markup(markdown(text)), range: Some(positions.range(bytes)) })
    }

    fn definition(&mut self, at: At) -> Option<Location> {
        let (_, document, positions) = self.open(&at.text_document)?;
        Some(match ide::definition(document, positions.offset(at.position))? {
            Definition::Written(home, bytes) if std::ptr::eq(home, document) => {
                Location { uri: at.text_document.uri, range: positions.range(bytes) }
            }
            Definition::Written(other, bytes) => {
                Location { uri: file_uri(&other.name), range: Positions::new(other.text()).range(bytes) }
            }
            Definition::Standard(name) => {
                let name = name.to_owned();
                self.standard.locate(&name).ok()??
            }
        })
    }

    fn symbols(&mut self, params: About) -> Option<DocumentSymbolResponse> {
        let (_, document, positions) = self.open(&params.text_document)?;
        Some(DocumentSymbolResponse::Nested(outline(ide::symbols(document), &positions)))
    }

    fn colours(&mut self, params: About) -> Option<SemanticTokensResult> {
        let (_, document, positions) = self.open(&params.text_document)?;
        let (mut data, mut last) = (Vec::new(), Position::default());
        for (bytes, hue) in ide::colours(document) {
            for Range { start, end } in positions.by_line(bytes) {
                data.push(SemanticToken {
                    delta_line: start.line - last.line,
                    delta_start: start.character - if start.line == last.line { last.character } else { 0 },
                    length: end.character - start.character,
                    token_type: HUES.iter().position(|(each, _)| *each == hue)? as u32,
                    token_modifiers_bitset: 0,
                });
                last = start;
            }
        }
        Some(SemanticTokens { result_id: None, data }.into())
    }

    /// A file with syntax errors is left as it is.
    fn format(&mut self, params: About) -> Option<Vec<TextEdit>> {
        let text = &self.files.get(&params.text_document.uri)?.text;
        let formatted = crate::format::format(FileId(0), text).ok()?;
        let changed = formatted != **text;
        Some(Vec::from_iter(changed.then(|| TextEdit::new(Positions::new(text).range(0..text.len()), formatted))))
    }

    /// The fixes for the diagnostics on the lines that are asked about.
    fn fixes(&mut self, params: Within) -> Option<Vec<Value>> {
        let (uri, asked) = (params.text_document.uri, params.range);
        if self.files.get(&uri)?.owed == Some(Effort::Quick) {
            self.check(&uri);
        }
        let findings = self.files.get(&uri)?.findings.iter();
        let is_near = |range: Range| range.start.line <= asked.end.line && asked.start.line <= range.end.line;
        let actions = findings.filter_map(|finding| {
            let (title, edit) = finding.fix.clone()?;
            (is_near(finding.diagnostic.main.range) || is_near(edit.range)).then(|| {
                json!({
                    "title": title,
                    "kind": CodeActionKind::QUICKFIX,
                    "diagnostics": [finding.diagnostic],
                    "edit": {"changes": {&uri: [edit]}},
                    "isPreferred": true,
                })
            })
        });
        Some(actions.collect())
    }
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

#[allow(deprecated, reason = "the protocol's type has a deprecated field, and no default")]
fn outline(symbols: Vec<ide::Symbol>, positions: &Positions) -> Vec<DocumentSymbol> {
    let convert = |symbol: ide::Symbol| DocumentSymbol {
        kind: match symbol.kind {
            ide::SymbolKind::Game => SymbolKind::CLASS,
            ide::SymbolKind::Section => SymbolKind::NAMESPACE,
            ide::SymbolKind::Define => SymbolKind::FUNCTION,
            ide::SymbolKind::Equipment => SymbolKind::OBJECT,
            ide::SymbolKind::Phase => SymbolKind::EVENT,
            ide::SymbolKind::Option => SymbolKind::ENUM,
            ide::SymbolKind::Choice => SymbolKind::ENUM_MEMBER,
        },
        detail: Some(symbol.head).filter(|head| *head != symbol.name),
        name: symbol.name,
        range: positions.range(symbol.whole),
        selection_range: positions.range(symbol.title),
        children: Some(outline(symbol.children, positions)),
        tags: None,
        deprecated: None,
    };
    symbols.into_iter().map(convert).collect()
}
