"""A reproduction as one HTML page that needs no network."""

import html
from importlib import metadata

import numpy as np
import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.colors import qualitative
from plotly.offline import get_plotlyjs

from recognition.classifiers.catalogue import METHODS
from recognition.evaluation.experiments import Insight, Reproduction
from recognition.evaluation.papers import PUBLISHED_RECALLS

LIBRARIES = ("mien", "numpy", "scikit-learn", "hmmlearn", "torch", "opencv-contrib-python-headless")


def render(reproduction: Reproduction) -> str:
    environment = Environment(loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined)
    environment.filters["percent"] = lambda share, decimals=1: f"{100 * share:.{decimals}f}"
    insight = reproduction.insight
    plots = {"eigenvalues": _eigenvalues, "gda": _gda, "losses": _losses}
    return environment.get_template("report.html").render(
        **vars(reproduction),
        published=PUBLISHED_RECALLS,
        methods=METHODS,
        plots={name: _as_html(plot(insight), name) for name, plot in plots.items()} if insight else {},
        plotly_js=get_plotlyjs(),
        versions={library: metadata.version(library) for library in LIBRARIES},
    )


def _eigenvalues(insight: Insight) -> go.Figure:
    figure = go.Figure(go.Bar(x=1 + np.arange(len(insight.eigenvalues)), y=insight.eigenvalues))
    return figure.update_layout(xaxis_title="Principal component", yaxis_title="Eigenvalue", height=320)


def _gda(insight: Insight) -> go.Figure:
    figure = go.Figure()
    markers: dict[str, dict[str, object]] = {"training": {"size": 3}, "test": {"size": 4, "symbol": "diamond-open"}}
    for part, (clips, features) in insight.projections.items():
        # Fewer than four classes give fewer than three dimensions.
        x, y, z = np.pad(features, ((0, 0), (0, 3)))[:, :3].T
        for index, expression in enumerate(insight.projections["training"][0].classes):
            shown = clips.expressions == expression
            name = html.escape(expression, quote=False)  # Plotly reads tags in a legend.
            marker = markers[part] | {"color": qualitative.Safe[index % len(qualitative.Safe)]}
            figure.add_scatter3d(
                x=x[shown], y=y[shown], z=z[shown], mode="markers", marker=marker, name=f"{name}, {part}"
            )
    titles = {f"{axis}axis_title": f"GDA {number}" for number, axis in enumerate("xyz", 1)}
    return figure.update_layout(scene=titles, scene_camera_eye={"x": 1.6, "y": 1.6, "z": 1}, height=560)


def _losses(insight: Insight) -> go.Figure:
    figure = go.Figure([go.Scatter(y=losses, name=name) for name, losses in insight.losses.items()])
    return figure.update_layout(xaxis_title="Backpropagation update", yaxis_title="Training loss", height=320)


def _as_html(figure: go.Figure, name: str) -> str:
    figure.update_layout(template="plotly_white", margin={"l": 0, "r": 0, "t": 10, "b": 0})
    return str(figure.to_html(full_html=False, include_plotlyjs=False, div_id=name, config={"displaylogo": False}))
