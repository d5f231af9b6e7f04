"""Draws the output of `speed.py count` as a bar chart: python bench/chart.py < table > chart.svg"""

import math
import re
import sys
from html import escape

ROW, LEFT, DECADE = 22, 230, 90  # pixels


def main() -> None:
    # A row is a name, and then a time and a ratio for each workload. The first one is drawn.
    found = re.findall(r"^  (\S.*?) {2,}([\d,.]+) +[\d.]+x", sys.stdin.read(), re.MULTILINE)
    rows = sorted((float(time.replace(",", "")), name) for name, time in found)
    width, height = LEFT + round(DECADE * math.log10(rows[-1][0])) + 70, ROW * (len(rows) + 2)
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"')
    print('  font-family="sans-serif" font-size="12" fill="#f2f4f8">')
    print(f'<rect width="{width}" height="{height}" rx="8" fill="#20242e"/>')
    print('<text x="12" y="20" font-weight="bold">Nanoseconds a ragged board (log scale)</text>')
    for index, (time, name) in enumerate(rows):
        y, length = ROW * (index + 2), DECADE * math.log10(max(time, 1))
        color = "#1fc08e" if name.startswith("count_chains") else "#8790a5"
        print(f'<text x="{LEFT - 8}" y="{y}" text-anchor="end">{escape(name)}</text>')
        print(f'<rect x="{LEFT}" y="{y - 12}" width="{length:.0f}" height="15" fill="{color}"/>')
        print(f'<text x="{LEFT + length + 6:.0f}" y="{y}">{time:,.0f}</text>')
    print("</svg>")


if __name__ == "__main__":
    main()
