"""The peer for the pages: pandas, scikit-learn and Plotly Express, redone on every click."""

import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

if file := st.file_uploader("A CSV file with a group column"):
    frame = pd.read_csv(file)
    values = frame.select_dtypes("number").dropna()
    k = st.slider("Components", min_value=2, max_value=len(values.columns))
    scaler = StandardScaler(with_std=st.checkbox("Standardize", value=True))
    model = PCA(k)
    scores = model.fit_transform(scaler.fit_transform(values))
    groups = frame["group"][values.index]
    st.plotly_chart(px.scatter(x=scores[:, 0], y=scores[:, 1], color=groups, title=f"k={k}"))
    st.plotly_chart(px.bar(y=model.explained_variance_ratio_))
