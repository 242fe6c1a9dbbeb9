"""Prints results as Markdown, row by row, and keeps the score of targets."""

from collections.abc import Mapping


class Report:
    def __init__(self) -> None:
        self.missed = 0
        self.verdicts: list[str] = []

    def table(self, title: str, *columns: str) -> None:
        print(f"\n## {title}\n")
        self.row(*columns)
        self.row(*["---"] * len(columns))

    def row(self, *cells: str | float) -> None:
        texts = [cell if isinstance(cell, str) else number(cell) for cell in cells]
        print(f"| {' | '.join(texts)} |", flush=True)

    def at_most(self, what: str, bound: float, values: Mapping[str, float]) -> None:
        if values:
            worst = max(values, key=values.__getitem__)
            self.judge(values[worst] <= bound, f"{what} at most {bound}", worst, values[worst])

    def at_least(self, what: str, bound: float, values: Mapping[str, float]) -> None:
        worst = min(values, key=values.__getitem__)
        self.judge(values[worst] >= bound, f"{what} at least {bound}", worst, values[worst])

    def judge(self, holds: bool, target: str, case: str, value: float) -> None:
        self.missed += not holds
        self.verdicts.append(f"| {target} | {value:.3f} ({case}) | {'yes' if holds else 'NO'} |")

    def targets(self) -> None:
        if self.verdicts:
            self.table("Targets", "Target", "Worst case", "Holds")
            print("\n".join(self.verdicts))


def number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"
