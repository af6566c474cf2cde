# The tables and figures of the two papers; docs/papers.md says where to get the faces.

.PHONY: papers
papers: $(BUILD)/eigenfaces
	$(if $(DATA),,$(error Name the folder that holds lfwcrop/ and orl/: make papers DATA=folder))
	@$< papers --force -o $(BUILD)/figures "$(patsubst ~/%,$(HOME)/%,$(DATA))"
