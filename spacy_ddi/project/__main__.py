from spacy_ddi.cli.running import run_command
from spacy_ddi.project import bundling, fetching, self_labelling, studies, training, unlabelled

if __name__ == "__main__":
    run_command(
        "python -m spacy_ddi.project",
        "Steps of project.yml. Run them through `spacy project run`.",
        [
            fetching.add_command,
            unlabelled.add_command,
            self_labelling.add_command,
            training.add_command,
            studies.add_command,
            bundling.add_command,
        ],
        None,
    )
