// Package ipynb reads and writes Jupyter notebooks in nbformat 4.
//
// Whatever the package does not interpret is kept: metadata, attachments,
// unknown fields, and the types of cell and output that later revisions may add.
// Text that the format allows as a string or as a list of lines is one string in
// memory.
//
// A notebook is written as Jupyter's nbformat library writes it, with sorted
// keys, an indent of one space and text split into lines, so equal notebooks
// give equal bytes and saving one in JupyterLab changes little.
package ipynb
