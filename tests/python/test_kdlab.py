"""The Python package against the built executable, which KDLAB_BIN names."""

import _thread
import html
import json
import multiprocessing
import os
import pathlib
import re
import subprocess
import tempfile
import threading
import time
import unittest
from unittest import mock

import kdlab

ROOT = pathlib.Path(__file__).parents[2]


def processes_naming(text):
    found = []
    for command in pathlib.Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if str(text).encode() in command.read_bytes():
                found.append(command.parent.name)
        except OSError:
            pass
    return found


class Package(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = pathlib.Path(folder.name)
        for split in ("train", "dev", "test"):
            (cls.folder / "corpus" / split).mkdir(parents=True)
            (cls.folder / "corpus" / split / "a.txt").write_text("Ada sees Bob.")
            (cls.folder / "corpus" / split / "a.ann").write_text(
                "T1\tWho 0 3\tAda\nT2\tWhom 9 12\tBob\nR1\tsees Arg1:T1 Arg2:T2\n"
            )
        cls.results = cls.folder / "results"
        overrides = {
            "data.corpus": cls.folder / "corpus",
            "data.sentences": "running",
            "name": 'the "names" 🙂',
        }
        cls.runs = kdlab.run(
            "baseline", seeds=[1, 2], overrides=overrides, results=cls.results, progress=False
        )

    def load(self):
        return kdlab.load(self.runs[0]["run"], results=self.results)

    def test_offsets_index_the_string(self):
        text = "\ufeff🙂 e\u0301l no.\r\n\r\nAda met\u2028 Bob."
        with self.load() as model:
            found, empty = model.annotate([text, ""])
            self.assertEqual(model.annotate([]), [])
        self.assertEqual(found.text, text)
        self.assertEqual(
            [(e.label, text[slice(*e.spans[0])], e.text) for e in found.entities],
            [("Who", "Ada", "Ada"), ("Whom", "Bob", "Bob")],
        )
        self.assertEqual(empty, kdlab.Document(""))

    def test_relations_between_found_and_given_entities(self):
        given = [kdlab.Entity("Whom", [(0, 3)]), kdlab.Entity("Who", [(8, 11)])]
        with self.load() as model:
            [found] = model.annotate(["Bob and\nAda."])
            kept, bare = model.annotate(["Bob and Ada.", "Bob and Ada."], entities=[given, []])
        for document in (found, kept):
            self.assertEqual(
                [(r.label, r.head.text, r.tail.text) for r in document.relations], [("sees", "Ada", "Bob")]
            )
        self.assertEqual(bare.entities, [])

    def test_a_bad_text_fails_alone(self):
        with self.load() as model:
            with self.assertRaises(kdlab.TextError) as raised:
                model.annotate(["Ada.", "\ud83d", "x" * 30_000, "a\0b", "Bob."])
            self.assertEqual(list(raised.exception.failures), [1, 2, 3])
            self.assertIn("over the limit", raised.exception.failures[2])
            self.assertEqual(raised.exception.documents[4].entities[0].text, "Bob")
            with self.assertRaisesRegex(kdlab.InputError, "does not lie within"):
                model.annotate(["Ada"], entities=[[kdlab.Entity("Who", [(0, 4)])]])
            self.assertEqual(len(model.annotate(["Ada sees Bob."] * 5000)), 5000)  # more than a pipe holds
        self.assertRaisesRegex(kdlab.Error, "closed", model.annotate, ["Ada"])
        self.assertEqual(processes_naming(self.results), [])

    def test_messages_become_exceptions(self):
        self.assertRaisesRegex(kdlab.InputError, "nobody", kdlab.load, "nobody", results=self.results)
        with self.assertRaisesRegex(kdlab.InputError, "^--set: unknown key sed; the nearest is seed$"):
            kdlab.run("smoke", overrides={"sed": 1}, results=self.results, progress=False)

    def test_scores(self):
        self.assertEqual(
            [(run["name"], run["seed"]) for run in self.runs], [('the "names" 🙂', 1), ('the "names" 🙂', 2)]
        )
        rows = [row for row in kdlab.results(self.results).scores() if row["metric"] == "relations"]
        self.assertEqual(
            [(row["seed"], row["split"], row["f1"]) for row in rows],
            [(1, "develop", 1), (1, "testing", 1), (2, "develop", 1), (2, "testing", 1)],
        )
        corpus = self.folder / "corpus"
        self.assertEqual(
            kdlab.score(corpus / "test", corpus / "test", symmetric=["sees"])["relations"]["f1"], 1
        )

    def test_an_interrupted_run_leaves_no_process(self):
        results = self.folder / "interrupted"

        def interrupt():
            while not list(results.glob("labellers/*/record.json")):
                time.sleep(0.02)
            os.kill(os.getpid(), 2)

        threading.Thread(target=interrupt, daemon=True).start()
        with self.assertRaises(KeyboardInterrupt):
            kdlab.run("smoke", overrides={"entities.steps": 1_000_000}, results=results, progress=False)
        self.assertEqual(processes_naming(results), [])
        self.assertEqual(kdlab.results(results).runs()[0]["status"], "interrupted")

    def test_an_interrupted_model_goes_on(self):
        with self.load() as model:
            with (
                self.assertRaises(KeyboardInterrupt),
                mock.patch("json.loads", side_effect=lambda _: _thread.interrupt_main() or time.sleep(1)),
            ):
                model.annotate(["Ada."])
            self.assertEqual(processes_naming(self.results), [])
            self.assertEqual(model.annotate(["Bob."])[0].entities[0].text, "Bob")

    def test_a_forked_process_gets_its_own_answers(self):
        def annotate(name):
            for number in range(200):
                assert model.annotate([f"{name} {number}"])[0].text == f"{name} {number}"

        with self.load() as model:
            child = multiprocessing.get_context("fork").Process(target=annotate, args=["Bob"])
            child.start()
            annotate("Ada")
            child.join()
            self.assertEqual(child.exitcode, 0)

    def test_text_stays_text_in_a_notebook(self):
        text = '</script><script>alert("Ada")</script> <!-- & Bob'
        with self.load() as model:
            [document] = model.annotate([text])
        [page] = re.fullmatch(r'<iframe [^<>]* srcdoc="([^<>"]*)"></iframe>', document._repr_html_()).groups()
        [data] = re.findall(r'id="data">([^<]*)</script>', html.unescape(page))
        self.assertEqual(json.loads(data)[0]["text"], text)

    def test_another_version_is_named(self):
        old = self.folder / "old-kdlab"
        old.write_text("#!/bin/sh\necho kdlab 0.1.0\n")
        old.chmod(0o755)
        with mock.patch.dict(os.environ, KDLAB_BIN=str(old)):
            self.assertRaisesRegex(kdlab.Error, "old-kdlab is kdlab 0.1.0", kdlab.results().runs)
        printed = subprocess.check_output([os.environ["KDLAB_BIN"], "--version"], text=True)
        self.assertEqual(printed, f"kdlab {kdlab.__version__}\n")
        self.assertIn(f'version = "{kdlab.__version__}"', (ROOT / "tools/python/pyproject.toml").read_text())


if __name__ == "__main__":
    unittest.main()
