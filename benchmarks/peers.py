"""Correct lines from a file with a peer: `python peers.py stock|harper IN OUT [LANGUAGE]`."""

import sys
from pathlib import Path


def with_harper(lines: list[str]) -> list[str]:
    """Take the first suggestion of each finding."""
    import harper

    linter, corrected = harper.Linter(), []
    for line in lines:
        free = len(line)
        lints = linter.lint(line, language=harper.Language.PLAINTEXT)
        for lint in sorted(lints, key=lambda lint: -lint.span.start):
            if lint.suggestions and lint.span.end <= free:
                line = linter.apply_suggestion(line, lint, lint.suggestions[0])
                free = lint.span.start
        corrected.append(line)
    return corrected


def with_stock(lines: list[str], language: str = "en") -> list[str]:
    """The same model, controls and rounds, run as GECToR runs: torch fp32, 32 in file order."""
    import numpy as np
    import torch
    from torch.nn.utils.rnn import pad_sequence

    from emendo.correcting.corrector import Corrector
    from emendo.correcting.rounds import Tagging
    from emendo.models.folder import find_model
    from emendo.models.outputs import Tags, Words
    from emendo.models.pieces import Pieces
    from emendo.models.proposals import Window
    from emendo.models.runtime import PROPOSE
    from emendo.networks.adapter import merge_adapters
    from emendo.networks.tagger import Tagger
    from emendo.train.recipe import Recipe
    from emendo.train.start import Start

    torch.set_grad_enabled(False)
    start = Start.of(Recipe(start_from=language))
    tagger = Tagger(start.masked_model("sdpa"), start.rank).eval()
    start.restore(tagger)
    merge_adapters(tagger)

    class Stock:
        mixes_lengths, second_look = True, start.model.second_look
        slip_weights = np.array(start.model.slip_weights)
        pieces = Pieces(start.tokenizer_json(), language)

        def propose(self, sentences):
            windows = [
                Window(tuple(word for word, _ in shown), self.pieces.encode(shown))
                for shown in sentences
            ]
            batches = (windows[first : first + 32] for first in range(0, len(windows), 32))
            return [found for batch in batches for found in PROPOSE[language](self, batch)]

        def tag(self, sentences):
            rows = [torch.tensor([s.pieces, s.hints, [1] * len(s.pieces)]).T for s in sentences]
            pieces, hints, mask = pad_sequence(rows, batch_first=True).unbind(2)
            with tagger.encoder.register_forward_pre_hook(
                lambda _, args, named: (args, {**named, "attention_mask": mask}), with_kwargs=True
            ):
                *logits, states = tagger(pieces, hints)
            return Tags(*(part.softmax(2).numpy() for part in logits), states.numpy())

        def name_words(self, states, inserting):
            chances = tagger.words(torch.tensor(states), torch.tensor(inserting)).log_softmax(1)
            return Words(chances.numpy(), chances.topk(10).indices.numpy())

    corrector = Corrector([Tagging(Stock(), find_model(language).controls, language)])
    return [result.corrected for result in corrector.correct_many(lines, layout="sentence")]


if __name__ == "__main__":
    peer, source, target, *language = sys.argv[1:]
    correct = {"harper": with_harper, "stock": with_stock}[peer]
    results = correct(Path(source).read_text("utf-8").splitlines(), *language)
    Path(target).write_text("".join(f"{line}\n" for line in results), "utf-8")
