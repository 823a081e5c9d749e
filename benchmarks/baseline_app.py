"""The app that one would write in an afternoon, with default settings: the same table, gains and tree."""

import os

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn.tree import DecisionTreeClassifier, export_graphviz


@st.cache_data
def load(source: object) -> tuple[pd.DataFrame, pd.Series]:
    frame = pd.read_csv(source)
    return pd.get_dummies(frame.iloc[:, :-1]), frame.iloc[:, -1]


x, y = load(st.sidebar.file_uploader("Upload") or os.environ["BASELINE_TABLE"])
criterion = st.sidebar.radio("Grow the tree by", ["Gini", "Entropy"]).lower()
depth = st.segmented_control("Depth limit", [2, 3, 4], default=3)
node = st.segmented_control("Node", [0, 1], default=0, format_func=["root", "left"].__getitem__)

model = DecisionTreeClassifier(criterion=criterion, max_depth=depth, random_state=0).fit(x, y)
st.graphviz_chart(export_graphviz(model, feature_names=x.columns, filled=True))

rows = model.decision_path(x)[:, node].toarray().ravel() > 0 if node else np.ones(len(x), bool)
gains = {}
for name in x.columns:
    stump = DecisionTreeClassifier(criterion=criterion, max_depth=1).fit(x.loc[rows, [name]], y[rows])
    gains[name] = stump.tree_.compute_feature_importances(normalize=False)[0]
ranked = pd.Series(gains, name="gain").sort_values()
st.plotly_chart(px.bar(ranked, orientation="h", title=f"{criterion}, {rows.sum():,} rows"))
