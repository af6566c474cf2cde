# The statistics behind the matcher's threshold; docs/accuracy.md says what to do with them.

$(BUILD)/models/calibrate.o: LOCAL_FLAGS += -Isrc
$(BUILD)/calibrate: $(BUILD)/models/calibrate.o $(LIBRARY)
	$(LINK) $(LOCAL_LIBS)

.PHONY: calibration
calibration: $(BUILD)/calibrate
	$(if $(GALLERY),,$(error Name a gallery of a few hundred people: make calibration GALLERY=file))
	@$< "$(GALLERY)" $(if $(MEANS),means)
