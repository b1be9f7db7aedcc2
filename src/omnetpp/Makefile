# Builds the model libraries with the compiler and flags of the installed OMNeT++.
# Run it through `make omnetpp` in the project's root. MODE=debug builds for opp_run_dbg.

CONFIG_FILE := $(shell opp_configfilepath 2>/dev/null)
ifeq ($(wildcard $(CONFIG_FILE)),)
$(error OMNeT++ was not found: opp_configfilepath is not on PATH; source its setenv script)
endif
MODE ?= release
include $(CONFIG_FILE)
ifeq ($(filter-out 6.0%,$(filter 6.%,$(OMNETPP_VERSION))),)
$(error this is OMNeT++ $(OMNETPP_VERSION), but loraicn needs 6.1 or a later 6.x)
endif

OUT := build/omnetpp
OBJECTS := $(OUT)/$(MODE)
objects = $(patsubst src/%.cc,$(OBJECTS)/%.o,$(1))

# Each folder of the core is compiled as one unit, which is quicker and inlines across its files.
FOLDERS := $(sort $(patsubst src/%/,%,$(dir $(shell find src/core -name '*.cc'))))
UNITS := $(FOLDERS:%=$(OBJECTS)/%.o)
MODEL := $(UNITS) $(call objects,$(wildcard src/omnetpp/*.cc src/omnetpp/view/*.cc)) \
         $(OBJECTS)/omnetpp/Inspection_m.o $(OBJECTS)/HeaderDigest.o
HEADERS := $(sort $(shell find src/core -name '*.h'))
GLUE := $(call objects,$(wildcard src/omnetpp/inet/*.cc))
LIBRARY := $(OUT)/libloraicn$(D)$(SHARED_LIB_SUFFIX)
GLUE_LIBRARY := $(OUT)/libloraicn_inet$(D)$(SHARED_LIB_SUFFIX)
SONAME := -Wl,-soname,$(notdir $(LIBRARY))

# Fused multiply-adds would make results differ from the embedded host's.
FLAGS = $(CXXFLAGS) $(CFLAGS) -std=c++20 -ffp-contract=off -Wall -Isrc -isystem $(OMNETPP_INCL_DIR) \
        -fno-semantic-interposition -fvisibility-inlines-hidden
INET_DIR := $(abspath $(INET_ROOT))/src
FLORA_DIR := $(abspath $(FLORA_ROOT))/src
INET_FLAGS := -DINET_IMPORT -isystem $(INET_DIR) -isystem $(FLORA_DIR)

.PHONY: all flags
all: $(LIBRARY) $(if $(and $(INET_ROOT),$(FLORA_ROOT)),$(GLUE_LIBRARY))

flags:
	@echo -std=c++20 -Isrc -isystem $(OMNETPP_INCL_DIR) $(INET_FLAGS)

# The embedded host's library has the same soname, so one build of a plug-in binds to either.
$(LIBRARY): $(MODEL)
	@echo Linking $@
	$(Q)$(SHLIB_LD) -o $@ $^ $(LDFLAGS) $(KERNEL_LIBS) $(if $(filter .so,$(SHARED_LIB_SUFFIX)),$(SONAME))

$(GLUE_LIBRARY): $(GLUE) $(LIBRARY)
	@echo Linking $@
	$(Q)$(SHLIB_LD) -o $@ $(GLUE) $(LDFLAGS) $(KERNEL_LIBS) -lloraicn$(D) -lINET$(D) -lflora$(D) \
	    $(foreach dir,$(abspath $(OUT)) $(INET_DIR) $(FLORA_DIR),-L$(dir) -Wl,-rpath,$(dir))

$(GLUE): FLAGS += $(INET_FLAGS)

$(UNITS): $(OBJECTS)/%.o: src/%
	@echo $<
	@mkdir -p $(@D) && printf '#include "%s"\n' $(patsubst src/%,%,$(sort $(wildcard $</*.cc))) > $(@:.o=.cc)
	$(Q)$(CXX) -c $(FLAGS) -o $@ $(@:.o=.cc)

$(OBJECTS)/%.o: src/%.cc
	@echo $<
	@mkdir -p $(@D)
	$(Q)$(CXX) -c $(FLAGS) -o $@ $<

$(OBJECTS)/omnetpp/Inspection_m.o: src/omnetpp/Inspection.msg
	@mkdir -p $(@D) && cp $< $(@D) && cd $(@D) && $(MSGC) -s _m.cc $(<F)
	$(Q)$(CXX) -c $(FLAGS) -o $@ $(@:.o=.cc)

# The symbol that a plug-in asks for (src/core/kernel/Registry.h, cmake/SourceDigest.cmake).
$(OBJECTS)/HeaderDigest.o: $(HEADERS)
	@mkdir -p $(@D)
	@digest=$$(sha256sum $(HEADERS) | cut -c1-64 | tr -d '\n' | sha256sum | cut -c1-64) && \
	    echo "extern \"C\" const char loraicn_headers_$$digest = 0;" > $(@:.o=.cc)
	$(Q)$(CXX) -c $(FLAGS) -o $@ $(@:.o=.cc)

-include $(MODEL:=.d) $(GLUE:=.d)
