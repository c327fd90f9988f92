//! Sort it: tag each tool by whether it may be retried.

use super::goal::Checklist;
use super::{Dial, Grade, Rules};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::input::{Fields, Node, Word, unknown};
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::{escape, listed, quote};
use crate::course::lesson::change::{Change, Changes};
use crate::course::lesson::prose::Links;
use crate::course::lesson::read::read_text;
use crate::course::lesson::scene::{Scene, SceneView};
use crate::engine::scenario::syntax::{Switch, Syntax};
use crate::engine::scenario::{Operation, OperationId, OperationKind, Problem, Scenario, ScriptLine, Setting, Tag};
use crate::engine::trace::Trace;

/// A challenge in which the learner tags tools.
#[derive(Debug)]
pub(crate) struct Sort {
    /// An operation for each tool, whose first reply is lost.
    scenario: Scenario,
    tools: Vec<ToolToTag>,
}

#[derive(Debug)]
struct ToolToTag {
    id: OperationId,
    name: String,
    does: String,
    answer: Tag,
    reply: Phrase,
}

impl Sort {
    pub(crate) fn read(fields: &Fields, scenario: Scenario, links: &Links) -> Result<Self> {
        let mut sort = Self { scenario, tools: Vec::new() };
        sort.scenario.operations.clear();
        let list = fields.require("tools")?;
        for table in list.items() {
            sort.read_tool(&table, links)?;
        }
        if sort.tools.is_empty() {
            return Err(list.error("there are no tools to sort"));
        }
        sort.scenario.script = vec![ScriptLine::parse("all.1=lose-reply")?];
        for setting in [Setting::CLIENT_OBEY_TAGS, Setting::CLIENT_ACCEPT_ALREADY] {
            sort.scenario.set(&setting.assign("true")?);
        }
        Ok(sort)
    }

    fn read_tool(&mut self, table: &Node, links: &Links) -> Result<()> {
        let fields = table.fields(&["name", "does", "kind", "keyed", "answer", "reply"])?;
        let name = fields.require("name")?.text()?;
        self.scenario.operations.push(Operation {
            title: name.clone(),
            record: name.clone(),
            kind: fields.parse("kind", OperationKind::parse)?.unwrap_or(OperationKind::Create),
            keyed: fields.parse("keyed", |text| Switch.parse(text))?.unwrap_or(false),
            ..Operation::default()
        });
        self.tools.push(ToolToTag {
            id: OperationId::at_index(self.tools.len()),
            name: escape(&name).into_owned(),
            does: read_text(fields.require("does")?, links)?.to_string(),
            answer: fields.require("answer")?.parse(Tag::parse)?,
            reply: read_text(fields.require("reply")?, links)?,
        });
        Ok(())
    }

    fn answers(&self) -> Changes {
        self.tools.iter().map(|tool| Change::Tag(tool.id, Some(tool.answer))).collect()
    }

    /// One tool's run, tagged as `changes` have it.
    fn alone(&self, tool: &ToolToTag, changes: &Changes) -> Result<Scenario> {
        let mut scenario = changes.applied_to(&self.scenario)?;
        let tagged = scenario.operations.swap_remove(tool.id.index());
        let keyed = self.scenario.operations[tool.id.index()].keyed;
        // A wrong tag makes the client withhold its key. The tool still takes one.
        if keyed && !tagged.keyed {
            scenario.set(&Setting::CLIENT_KEY.assign("none")?);
        }
        scenario.settings.names.side =
            Some(tagged.tag.map_or_else(|| "no tag".to_owned(), |tag| format!("tagged {tag}")));
        scenario.operations = vec![Operation { keyed, ..tagged }];
        Ok(scenario)
    }

    /// A run of one tool for each tag: the first that writes, since a read leaves nothing to see.
    fn samples(&self, changes: &Changes) -> Result<Scenario> {
        let mut scenario = changes.applied_to(&self.scenario)?;
        let sample = |tag: &Tag| {
            let tagged =
                self.tools.iter().filter(|tool| tool.answer == *tag).map(|tool| &scenario.operations[tool.id.index()]);
            tagged.min_by_key(|operation| operation.kind == OperationKind::Read).cloned()
        };
        scenario.operations = Tag::ALL.iter().filter_map(sample).collect();
        scenario.settings.names.side = Some(listed(scenario.operations.iter().filter_map(|it| it.tag), "and"));
        Ok(scenario)
    }

    /// The freest tag under which a lost reply does the tool no harm.
    fn simulated_tag(&self, tool: &ToolToTag) -> Result<Tag> {
        for tag in [Tag::Idempotent, Tag::Keyable] {
            let trace = Trace::simulate(self.alone(tool, &[Change::Tag(tool.id, Some(tag))].into_iter().collect())?)?;
            if trace.verdict().is_some_and(|verdict| verdict.problems().intersection(Problem::safety()).is_empty()) {
                return Ok(tag);
            }
        }
        Ok(Tag::Unsafe)
    }
}

impl Rules for Sort {
    fn read_solution(&self, _: &Fields) -> Result<Changes> {
        Ok(self.answers())
    }

    /// The solution, but for the tags in `list`, as in "send_email=idempotent".
    fn read_changes(&self, list: &Node) -> Result<Changes> {
        let parse = |text: &str| {
            let (name, tag) = text.split_once('=').ok_or_else(|| Error::new("write this as TOOL=TAG"))?;
            let names: Vec<_> = self.tools.iter().map(|tool| tool.name.as_str()).collect();
            let tool = self.tools.iter().find(|tool| tool.name == name.trim());
            Ok(Change::Tag(tool.ok_or_else(|| unknown("tool", name, &names))?.id, Some(Tag::parse(tag)?)))
        };
        let mut changes = self.answers();
        for item in list.items() {
            changes.add(item.parse(parse)?);
        }
        Ok(changes)
    }

    fn goal(&self) -> Vec<Checklist> {
        vec!["Tag each tool. Allow a retry wherever it is safe after a lost reply.".to_owned().into()]
    }

    fn dials(&self, changes: &Changes) -> Result<Vec<Dial>> {
        let dial = |tool: &ToolToTag| {
            let tags = [None].into_iter().chain(Tag::ALL.iter().copied().map(Some));
            let options = tags.map(|tag| Change::Tag(tool.id, tag)).collect();
            Dial { note: tool.does.clone(), ..Dial::new(&tool.name, options, 0, changes) }
        };
        Ok(self.tools.iter().map(dial).collect())
    }

    /// A run would give each tag away as it was tried.
    fn scene(&self, _: &Changes, _: Option<&Scene>) -> Result<Option<Scene>> {
        Ok(None)
    }

    fn grade(&self, changes: &Changes, _: &Cancel) -> Result<Grade> {
        let is_tagged = |tool: &ToolToTag, tag| changes.contains(&Change::Tag(tool.id, Some(tag)));
        let wrong: Vec<_> = self.tools.iter().filter(|tool| !is_tagged(tool, tool.answer)).collect();
        let tag_of = |tool: &ToolToTag| Tag::ALL.iter().find(|tag| is_tagged(tool, **tag));
        let score = Phrase::plain(format!("{} of {} are right. ", self.tools.len() - wrong.len(), self.tools.len()));
        let (finding, run) = match (wrong.iter().find_map(|tool| Some((tool, tag_of(tool)?))), wrong.first()) {
            (Some((tool, tag)), _) => {
                let blame = score.then(Tone::Code, &tool.name).then(Tone::Plain, format!(" is not {tag}. "));
                (blame.and(tool.reply.clone()), self.alone(tool, changes)?)
            }
            (None, Some(tool)) => {
                let blame = score.then(Tone::Code, &tool.name);
                (blame.then(Tone::Plain, " has no tag, so it is never retried."), self.alone(tool, changes)?)
            }
            (None, None) => {
                (score.then(Tone::Plain, "In this run, one tool with each tag loses a reply."), self.samples(changes)?)
            }
        };
        Ok(Grade::new(wrong.is_empty(), finding, Some(Scene::whole(run, SceneView::Timelines))))
    }

    fn flaws(&self) -> Result<Vec<String>> {
        let mut flaws = Vec::new();
        for tool in &self.tools {
            let simulated = self.simulated_tag(tool)?;
            if simulated != tool.answer {
                let (name, answer) = (quote(&tool.name), tool.answer);
                flaws.push(format!("the answer for {name} is {answer}, but the simulator finds it {simulated}"));
            }
        }
        Ok(flaws)
    }
}
